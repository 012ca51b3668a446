package io.braid.internal.coordinator;

import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Chooses between traffic and lanes as the measure of load, makes plans by it, and learns what did not work. */
final class Planner {
    /** Traffic matters once a broker's share of it reaches the first, and until it falls below the second. */
    private static final long BUSY_BYTES_PER_SECOND = 256 << 10;

    private static final long QUIET_BYTES_PER_SECOND = 64 << 10;
    /** Longer than a weekend, so that quiet hours do not undo what the busy ones need. */
    private static final long TRAFFIC_MEMORY_NANOS = TimeUnit.DAYS.toNanos(7);

    /** How far a broker may be from its share: a fraction of that, and in any case some lanes. */
    record Tolerance(double fraction, double lanes) {}

    private final Loop loop;
    private final ClusterState state;
    private final LogLoads loads;
    private final Setbacks setbacks;
    /** The brokers that were there at the last move by traffic. They are given no lanes for the sake of the count. */
    private final Set<Node> weighed = new HashSet<>();
    /** The part of all traffic that each log had when its round began. */
    private final Map<Log, Double> partsBefore = new HashMap<>();

    private final List<Move> sheds = new ArrayList<>();
    private long weighedNanos;
    private boolean byTraffic;

    Planner(Loop loop, ClusterState state, LogLoads loads) {
        this.loop = loop;
        this.state = state;
        this.loads = loads;
        this.setbacks = new Setbacks(loop);
    }

    BalancePlan plan(Tolerance tolerance) {
        List<Node> brokers = state.nodes.takingLogs();
        BalancePlan traffic = new BalancePlan(brokers, true, loads::bytesPerSecond, setbacks);
        byTraffic = traffic.level >= (byTraffic ? QUIET_BYTES_PER_SECOND : BUSY_BYTES_PER_SECOND);
        if (byTraffic) {
            return traffic.within(tolerance.fraction() * traffic.level, broker -> true);
        }
        if (loop.nanoTime() - weighedNanos > TRAFFIC_MEMORY_NANOS) {
            weighed.clear();
        }
        BalancePlan lanes = new BalancePlan(brokers, false, log -> log.lanes.count, setbacks);
        return lanes.within(
                Math.max(tolerance.fraction() * lanes.level, tolerance.lanes()), broker -> !weighed.contains(broker));
    }

    void onStarted(List<Move> moves) {
        double total = totalTraffic();
        moves.forEach(move -> partsBefore.put(move.log(), loads.bytesPerSecond(move.log()) / total));
        if (byTraffic) {
            weighed.addAll(state.nodes.takingLogs());
            weighedNanos = loop.nanoTime();
        }
    }

    void onShed(Move move, int lanes) {
        if (lanes == 0) {
            setbacks.add(move);
        } else if (move.byTraffic()) {
            sheds.add(move);
        } else {
            setbacks.forget(move.log());
        }
    }

    /** Call it once the loads show a round's effect. A shed may have moved only the quiet lanes beside a hot one. */
    void review() {
        double total = totalTraffic();
        for (Move shed : sheds) {
            double before = partsBefore.getOrDefault(shed.log(), 0.0);
            if (before - loads.bytesPerSecond(shed.log()) / total < before * shed.permille() / 1000 / 4) {
                setbacks.add(shed);
            } else {
                setbacks.forget(shed.log());
            }
        }
        sheds.clear();
        partsBefore.clear();
    }

    void onBrokersChanged(List<Node> brokers) {
        weighed.retainAll(brokers);
        setbacks.clear();
    }

    /** Lets everything be tried again. */
    void startAfresh() {
        weighed.clear();
        setbacks.clear();
    }

    private double totalTraffic() {
        return Math.max(
                1, state.logs.all().stream().mapToDouble(loads::bytesPerSecond).sum());
    }
}
