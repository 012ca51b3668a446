package io.braid.internal.coordinator;

import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.LaneHandover;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.Rebalance;
import io.braid.internal.protocol.message.ReleaseLanes;
import io.braid.internal.protocol.message.ShedLanes;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.sim.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Brokers that take writes to the lanes of one stream, recover the logs that they get, and shed lanes when told. */
final class BusyBrokers {
    final SimGroup group;
    final List<ShedLanes> sheds = new ArrayList<>();
    /** Bytes per second, by lane index. */
    IntToLongFunction traffic = lane -> 0;
    /** How far a log's traffic strays at random in any second, as a fraction. */
    double noise;

    boolean refusesSheds;
    boolean recovers = true;

    private final int sharedLogs;
    private final TreeSet<Integer> brokerIds = new TreeSet<>();
    private final Map<Integer, Long> watched = new HashMap<>();
    private final Map<List<Integer>, Long> bytesByLogAndEpoch = new HashMap<>();
    private final List<Runnable> asked = new ArrayList<>();

    BusyBrokers(boolean autoBalance, int brokers, int sharedLogs) {
        this.group = new SimGroup(1, 1, autoBalance);
        this.sharedLogs = sharedLogs;
        IntStream.range(0, brokers).forEach(this::join);
    }

    void join(int nodeId) {
        group.join(Requests.register(nodeId, 1, "", Requests.BROKER_AND_BACKUP, sharedLogs));
        group.node(nodeId).sendsHeartbeats = false;
        group.node(nodeId).onShed = (shed, reply) -> asked.add(() -> shed(shed, reply));
        brokerIds.add(nodeId);
    }

    void crash(int nodeId) {
        brokerIds.remove(nodeId);
        group.crash(nodeId);
    }

    void create(int lanes, int ownLogs) {
        group.ask(Requests.create(Requests.spec(lanes, 1, ownLogs), "s"));
    }

    void run(int seconds) {
        for (int i = 0; i < seconds; i++) {
            long endNanos = group.simulator.nanoTime() + 1_000_000_000L;
            while (!asked.isEmpty()) {
                asked.remove(0).run();
            }
            int[] logIds = group.logsOf("s");
            brokerIds.forEach(nodeId -> writeForASecond(nodeId, logIds));
            group.simulator.runFor(Duration.ofNanos(Math.max(0, endNanos - group.simulator.nanoTime())));
        }
    }

    Outcome<Rebalance.Result> rebalance() {
        Outcome<Rebalance.Result> outcome = group.send(new Rebalance());
        for (int second = 0; second < 300 && !outcome.isDone(); second++) {
            run(1);
        }
        return outcome;
    }

    List<Long> lanesByNode() {
        return group.status().nodes().stream()
                .map(DescribeCluster.NodeStatus::lanes)
                .toList();
    }

    /** The percentage of the traffic that each node takes. */
    List<Long> sharesByNode() {
        List<Integer> brokers = group.brokersOf(List.of("s"));
        long[] bytes = new long[brokerIds.last() + 1];
        IntStream.range(0, brokers.size()).forEach(lane -> bytes[brokers.get(lane)] += traffic.applyAsLong(lane));
        long total = Arrays.stream(bytes).sum();
        return Arrays.stream(bytes)
                .mapToObj(own -> Math.round(100.0 * own / total))
                .toList();
    }

    private void writeForASecond(int nodeId, int[] logIds) {
        WatchLogs.Result watch = group.watch(nodeId);
        if (recovers && !Long.valueOf(watch.version()).equals(watched.put(nodeId, watch.version()))) {
            group.node(nodeId).appendedBytes = new long[0];
            group.recoverLogsOn(nodeId);
        }
        long[] appended = new long[group.node(nodeId).servingLogs.length];
        for (WatchLogs.Assignment log : watch.logs()) {
            long bytes = lanesIn(logIds, log.logId()).mapToLong(traffic).sum();
            bytes += Math.round(bytes * noise * (2 * group.simulator.random().nextDouble() - 1));
            int place = Arrays.binarySearch(group.node(nodeId).servingLogs, log.logId());
            if (place >= 0) {
                appended[place] = bytesByLogAndEpoch.merge(List.of(log.logId(), log.epoch()), bytes, Long::sum);
            }
        }
        group.node(nodeId).appendedBytes = appended;
        group.heartbeat(nodeId);
    }

    /** Chooses as a broker does, but in order of index. */
    private void shed(ShedLanes shed, Reply<ShedLanes.Result> reply) {
        sheds.add(shed);
        if (refusesSheds) {
            reply.fail(ErrorCode.UNAVAILABLE.because("The broker is busy."));
            return;
        }
        LookupStreams.StreamRoute route =
                group.ask(Requests.lookup("s")).streams().get(0);
        int[] lanes = lanesIn(route.logIds(), shed.logId()).toArray();
        IntToLongFunction weight = shed.byTraffic() ? traffic : lane -> 1;
        long wanted = Arrays.stream(lanes).mapToLong(weight).sum() * shed.permille() / 1000;
        long quiet = Arrays.stream(lanes)
                        .filter(lane -> weight.applyAsLong(lane) == 0)
                        .count()
                * shed.permille()
                / 1000;
        List<LaneHandover> chosen = new ArrayList<>();
        for (int lane : lanes) {
            boolean wasThere = route.earlier().stream()
                    .anyMatch(span -> span.laneIndex() == lane && span.logId() == shed.targetLogId());
            long own = weight.applyAsLong(lane);
            if (!wasThere && (own == 0 ? quiet-- > 0 : own < 2 * wanted)) {
                wanted -= own;
                chosen.add(new LaneHandover(LaneId.of(route.stream().streamId(), lane), 0, 0, 0, 0, List.of(), false));
            }
        }
        if (!chosen.isEmpty()) {
            group.ask(new ReleaseLanes(shed.logId(), shed.epoch(), sheds.size(), shed.targetLogId(), chosen));
        }
        reply.ok(new ShedLanes.Result(
                lanes.length - (int) lanesIn(group.logsOf("s"), shed.logId()).count()));
    }

    private static IntStream lanesIn(int[] logIds, int logId) {
        return IntStream.range(0, logIds.length).filter(lane -> logIds[lane] == logId);
    }
}
