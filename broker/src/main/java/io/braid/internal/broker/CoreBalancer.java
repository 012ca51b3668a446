package io.braid.internal.broker;

import io.braid.internal.broker.core.BrokerMeters;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.message.ListLogs;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Watches what a broker's cores take, and moves a log when one stays overloaded. */
final class CoreBalancer {
    private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final int FIRST_PATIENCE_LOOKS = 2;
    private static final int LONGEST_PATIENCE_LOOKS = 600;
    private static final int RESTED_LOOKS = 60;
    private static final double LEAST_HELP = 0.03;

    private record Sample(int epoch, long bytes) {}

    private final Cores cores;
    private final Loop loop;
    private final Map<Integer, VirtualLog> serving;
    private final long busyBytesPerSecond;
    private final BrokerMeters meters;
    private Map<Integer, Sample> samples = Map.of();
    private long sampledNanos;
    private int unevenLooks;
    private int evenLooks;

    /** The busiest core's, until the step has been judged. One that has helped is followed at once by the next. */
    private double shareBeforeStep;

    /** It doubles each time it runs out, so that load which keeps shifting, or is one lane's, is not chased. */
    private int patienceLooks = FIRST_PATIENCE_LOOKS;

    /** It lives on the leading core. */
    CoreBalancer(Cores cores, Map<Integer, VirtualLog> serving, long busyBytesPerSecond) {
        this.cores = cores;
        this.loop = cores.get(Cores.LEADING).core().loop();
        this.meters = cores.get(Cores.LEADING).core().meters();
        this.serving = serving;
        this.busyBytesPerSecond = busyBytesPerSecond;
    }

    void look() {
        List<CorePlan.Load> loads = measure();
        boolean settled = loads.size() == cores.assignments().size();
        CorePlan.Step step = settled ? CorePlan.next(loads, cores.all().size(), busyBytesPerSecond) : null;
        unevenLooks = step == null ? 0 : unevenLooks + 1;
        evenLooks = step == null ? evenLooks + 1 : 0;
        if (evenLooks == RESTED_LOOKS) {
            patienceLooks = FIRST_PATIENCE_LOOKS;
        }
        double share = settled ? CorePlan.busiestShare(loads) : 1;
        boolean helped = share < shareBeforeStep - LEAST_HELP;
        shareBeforeStep = settled ? 0 : shareBeforeStep;
        if (step == null || (!helped && unevenLooks < patienceLooks)) {
            loop.schedule(LOOK_NANOS, this::look);
        } else {
            patienceLooks = helped ? patienceLooks : Math.min(LONGEST_PATIENCE_LOOKS, 2 * patienceLooks);
            shareBeforeStep = share;
            samples = Map.of();
            take(step);
        }
    }

    /** A move needs the coordinator, and must not hold a log's writes up to find that it is away. */
    private void take(CorePlan.Step step) {
        LogMove move = new LogMove(cores, step.log(), step.core(), moved -> {
            meters.logsBetweenCores.increment(moved ? 1 : 0);
            look();
        });
        cores.get(Cores.LEADING)
                .core()
                .peers()
                .coordinator()
                .call(new ListLogs(0, 1), there -> move.start(), failure -> look());
    }

    /** Of the logs that were served at the last look too, in the same epoch. */
    private List<CorePlan.Load> measure() {
        double seconds = (loop.nanoTime() - sampledNanos) / 1e9;
        Map<Integer, Sample> before = samples;
        samples = new HashMap<>();
        sampledNanos = loop.nanoTime();
        List<CorePlan.Load> loads = new ArrayList<>();
        for (WatchLogs.Assignment assigned : cores.assignments()) {
            int logId = assigned.logId();
            VirtualLog log = serving.get(logId);
            if (log == null) {
                continue;
            }
            Sample now = new Sample(assigned.epoch(), log.chunkBytes());
            Sample earlier = before.get(logId);
            samples.put(logId, now);
            if (earlier != null && earlier.epoch == now.epoch && earlier.bytes <= now.bytes) {
                long rate = (long) ((now.bytes - earlier.bytes) / seconds);
                loads.add(new CorePlan.Load(logId, now.epoch, cores.ownerOf(logId, 0), rate));
            }
        }
        return loads;
    }
}
