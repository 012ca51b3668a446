package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** The streams, in order of name. */
final class Streams {
    private static final int MAX_STREAMS = 10_000_000;
    private static final int MAX_LANES = 50_000_000;

    /** About twice what an idle stream takes on a coordinator, or a lane on its broker. */
    private static final int HEAP_BYTES_EACH = 512;

    private final NavigableMap<String, PlacedStream> byName = new TreeMap<>();
    private final Counters counters;
    private final Nodes nodes;
    private final Logs logs;
    private int lanes;

    Streams(Counters counters, Nodes nodes, Logs logs) {
        this.counters = counters;
        this.nodes = nodes;
        this.logs = logs;
    }

    NavigableMap<String, PlacedStream> byName() {
        return Collections.unmodifiableNavigableMap(byName);
    }

    CreateStreams.Result add(Command.AddStreams command) {
        List<String> names = command.request().names();
        StreamSpec spec = command.request().spec();
        checkRoom(names, spec);
        checkBrokers(command);

        long firstStreamId = counters.lastStreamId + 1;
        int[] placed = new int[command.brokerIds().length / names.size()];
        int next = 0;
        for (String name : names) {
            for (int i = 0; i < placed.length; i++) {
                Log log = logs.in(command.slot(next++));
                log.broker.watchVersion++;
                placed[i] = log.id;
            }
            int[] logIds = new int[spec.lanes()];
            Arrays.setAll(logIds, lane -> placed[lane % placed.length]);
            put(new PlacedStream(name, ++counters.lastStreamId, spec, ++counters.lastLanesVersion, logIds));
        }
        logs.moveStranded();
        return new CreateStreams.Result(firstStreamId, spec);
    }

    void put(PlacedStream stream) {
        byName.put(stream.name(), stream);
        lanes += stream.logIds().length;
        stream.laneCountsByLog().forEach((logId, count) -> logs.get(logId).lanes.add(stream, count));
    }

    Done remove(List<String> names) {
        for (String name : names) {
            if (!byName.containsKey(name)) {
                throw new Refused(
                        ErrorCode.UNKNOWN_STREAM, "There is no stream named '" + name + "', so none was deleted.");
            }
        }
        for (String name : names) {
            PlacedStream stream = requireNonNull(byName.remove(name));
            lanes -= stream.logIds().length;
            long version = ++counters.lastLanesVersion;
            for (int logId : stream.laneCountsByLog().keySet()) {
                Log log = logs.get(logId);
                log.broker.watchVersion++;
                if (log.slot.isShared()) {
                    log.lanes.remove(stream, version);
                } else {
                    logs.removeUnshared(log);
                }
            }
        }
        return Done.DONE;
    }

    private LongStream roomIn(Role role) {
        return nodes.withRole(role).stream().mapToLong(node -> node.registration.heapBytes() / HEAP_BYTES_EACH);
    }

    private void checkRoom(List<String> names, StreamSpec spec) {
        for (String name : names) {
            if (byName.containsKey(name)) {
                throw new Refused(
                        ErrorCode.STREAM_EXISTS,
                        "A stream named '" + name + "' already exists. Choose another name, or delete it first.");
            }
        }
        int backups = nodes.withRole(Role.BACKUP).size();
        if (spec.replicas() > backups) {
            throw new Refused(
                    ErrorCode.NOT_ENOUGH_BACKUPS,
                    spec.replicas() + " replicas need as many backups, but the cluster has " + backups
                            + ". Ask for fewer replicas, or add nodes with the backup role.");
        }
        long maxStreams = Math.min(MAX_STREAMS, roomIn(Role.COORDINATOR).min().orElse(MAX_STREAMS));
        long maxLanes = Math.min(MAX_LANES, roomIn(Role.BROKER).sum());
        if (byName.size() + names.size() > maxStreams || lanes + (long) names.size() * spec.lanes() > maxLanes) {
            throw new Refused(
                    ErrorCode.LIMIT_EXCEEDED,
                    "This cluster has room for " + maxStreams + " streams and " + maxLanes + " lanes, and has "
                            + byName.size() + " and " + lanes + ". Delete streams, or give the nodes larger heaps.");
        }
    }

    private void checkBrokers(Command.AddStreams command) {
        Map<Integer, Integer> newLogsByBroker = new TreeMap<>();
        Set<Slot> seen = new HashSet<>();
        for (int i = 0; i < command.brokerIds().length; i++) {
            Slot slot = command.slot(i);
            if (!slot.isShared()
                    || (seen.add(slot) && !nodes.get(slot.brokerId()).sharedLogs.containsKey(slot))) {
                newLogsByBroker.merge(slot.brokerId(), 1, Integer::sum);
            }
        }
        newLogsByBroker.forEach((brokerId, count) -> {
            Node broker = nodes.get(brokerId);
            if (!broker.has(Role.BROKER)) {
                throw new Refused(ErrorCode.UNAVAILABLE, "Node " + brokerId + " has just stopped being a broker.");
            }
            if (broker.homeLogs.size() + count > Node.MAX_LOGS) {
                throw new Refused(ErrorCode.LIMIT_EXCEEDED, Node.TOO_MANY_LOGS);
            }
        });
    }
}
