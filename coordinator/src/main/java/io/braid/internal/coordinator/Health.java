package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.message.ListLogs;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Describes the cluster, and says in sentences what is wrong with it. */
final class Health {
    private static final long NEW_LOG_GRACE_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final CoordinatorConfig config;
    private final Loop loop;
    private final ClusterState state;
    private final Liveness liveness;
    private final Avoidance avoidance;
    private final Repair repair;
    private final LogLoads loads;
    private final DataHealth data;

    /** When the highest log id rose, for as long as those logs count as new. */
    private final Deque<NewLogs> newLogs = new ArrayDeque<>();

    private int lastOldLogId;

    private record NewLogs(int lastLogId, long atNanos) {}

    Health(
            CoordinatorConfig config,
            Loop loop,
            ClusterState state,
            Liveness liveness,
            Avoidance avoidance,
            Repair repair,
            LogLoads loads) {
        this.loads = loads;
        this.avoidance = avoidance;
        this.config = config;
        this.loop = loop;
        this.state = state;
        this.liveness = liveness;
        this.repair = repair;
        this.data = new DataHealth(state, repair);
        this.lastOldLogId = state.counters.lastLogId;
    }

    /** Call it after every change of the state. */
    void noteNewLogs() {
        if (state.counters.lastLogId
                > (newLogs.isEmpty() ? lastOldLogId : newLogs.getLast().lastLogId())) {
            newLogs.add(new NewLogs(state.counters.lastLogId, loop.nanoTime()));
        }
        while (!newLogs.isEmpty() && loop.nanoTime() - newLogs.getFirst().atNanos() >= NEW_LOG_GRACE_NANOS) {
            lastOldLogId = newLogs.removeFirst().lastLogId();
        }
    }

    /** What the cluster lacks before it can have streams. */
    List<String> missingMembers() {
        List<String> missing = new ArrayList<>();
        for (int voterId : config.voterIds()) {
            if (!state.nodes.contains(voterId)) {
                missing.add("Node " + voterId + " is a coordinator, but has never registered. Start it.");
            }
        }
        for (Role role : List.of(Role.BROKER, Role.BACKUP)) {
            if (state.nodes.withRole(role).isEmpty()) {
                missing.add(
                        "No " + role.name().toLowerCase(Locale.ROOT) + " has registered. Start a node with that role.");
            }
        }
        int backups = state.nodes.withRole(Role.BACKUP).size();
        int expected = state.nodes.all().stream()
                .mapToInt(node -> node.registration.expectedBackups())
                .max()
                .orElse(0);
        long removed = state.nodes.removed().stream()
                .filter(node -> node.registration.roles().contains(Role.BACKUP))
                .count();
        if (backups > 0 && backups + removed < Math.min(expected, StreamSpec.DEFAULT_REPLICAS)) {
            missing.add("Only " + backups + " of " + expected + " backups have registered. Start the others.");
        }
        return missing;
    }

    DescribeCluster.Result describe(String listener, DescribeCluster.Transactions transactions) {
        noteNewLogs();
        List<String> problems = missingMembers();
        List<DescribeCluster.NodeStatus> nodes = new ArrayList<>();
        for (Node node : state.nodes.all()) {
            Heartbeat heartbeat = liveness.heartbeat(node);
            findProblems(node, heartbeat, problems);
            nodes.add(new DescribeCluster.NodeStatus(
                    node.id(),
                    node.registration.address(listener),
                    node.registration.rack(),
                    node.registration.roles(),
                    liveness.isPresumedUp(node),
                    node.logs.size(),
                    liveness.freeBytes(node),
                    heartbeat == null ? List.of() : heartbeat.metrics(),
                    node.logs.values().stream()
                            .mapToLong(log -> log.lanes.count)
                            .sum(),
                    node.segments.size(),
                    loads.bytesPerSecond(node),
                    node.draining));
        }
        problems.addAll(data.problems());
        return new DescribeCluster.Result(
                config.clusterId(),
                config.nodeId(),
                state.streams.listedCount(),
                state.logs.all().size(),
                nodes,
                problems,
                data.notices(),
                repair.progress(),
                transactions);
    }

    ListLogs.Result list(ListLogs request) {
        RequestChecks.check(request);
        List<Log> logs = state.logs.all().stream()
                .filter(log -> log.id > request.after())
                .limit(request.limit() + 1L)
                .toList();
        return new ListLogs.Result(
                logs.stream().limit(request.limit()).map(this::describe).toList(), logs.size() > request.limit());
    }

    private ListLogs.Listed describe(Log log) {
        return new ListLogs.Listed(
                log.id,
                log.broker.id(),
                log.epoch,
                liveness.isServed(log),
                log.slot.replicas(),
                log.slot.durability(),
                log.open.isEmpty()
                        ? new int[0]
                        : Nodes.ids(log.open.firstEntry().getValue().members()),
                log.lanes.count,
                loads.bytesPerSecond(log),
                log.chain.size() - log.open.size(),
                log.chain.values().stream()
                        .filter(Segment::isSealed)
                        .mapToLong(Segment::length)
                        .sum());
    }

    private void findProblems(Node node, @Nullable Heartbeat heartbeat, List<String> problems) {
        String subject = "Node " + node.id() + " at " + node.registration.address();
        if (node.down) {
            problems.add(subject + (node.leaving ? " is down: it was stopped." : " is down."));
            if (!node.logs.isEmpty()) {
                problems.add("No broker is there to take over " + Words.logs(node.logs.keySet()) + ".");
            }
            return;
        }
        if (node.leaving) {
            problems.add(subject + " is leaving.");
        }
        if (node.diskFailing && !node.draining) {
            problems.add(subject + " takes no new replicas, because its disk is failing.");
        }
        if (node.diskFull && !node.draining) {
            problems.add(subject + " takes no new records, because its disk or disk.limit has only the reserve left.");
        }
        List<Integer> avoiding = avoidance.brokersAvoiding(node);
        if (!avoiding.isEmpty()) {
            problems.add(subject + " is avoided as a backup: it was slow or failed writes for "
                    + Words.ids("broker", avoiding) + ". Check its disk and its network.");
        }
        if (liveness.pulse(node).isOneWay()) {
            problems.add(subject + " is in touch with the leader in one direction only. Check the network.");
        } else if (heartbeat == null) {
            problems.add(subject + " has sent no heartbeat since it started or this leader took over.");
        }
        if (heartbeat == null) {
            return;
        }
        Set<Integer> unserved =
                new TreeSet<>(node.logs.headMap(lastOldLogId, true).keySet());
        Arrays.stream(heartbeat.servingLogs()).forEach(unserved::remove);
        if (!unserved.isEmpty()) {
            problems.add("Broker " + node.id() + " does not serve " + Words.logs(unserved)
                    + ": it is recovering, stopping, or waiting for a backup.");
        }
        if (heartbeat.damagedSegments().length > 0) {
            problems.add("Backup " + node.id() + " has damaged or missing replicas ("
                    + heartbeat.damagedSegments().length + "). Its log names the files.");
        }
    }
}
