package io.braid.internal.broker;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Chooses the move of a log that best evens out the writes of a broker's busiest and idlest core. */
final class CorePlan {
    /** A log that is served, and what it has lately taken. */
    record Load(int logId, int epoch, int core, long bytesPerSecond) {}

    record Step(Load log, int core) {}

    private CorePlan() {}

    /** Null unless one core takes {@code busyBytesPerSecond} and twice as much as another, and something helps. */
    static @Nullable Step next(List<Load> logs, int cores, long busyBytesPerSecond) {
        long[] byCore = new long[cores];
        logs.forEach(log -> byCore[log.core] += log.bytesPerSecond);
        Comparator<Integer> byLoad = Comparator.comparingLong(core -> byCore[core]);
        List<Integer> all = IntStream.range(0, cores).boxed().toList();
        int busiest = Collections.max(all, byLoad);
        int idlest = Collections.min(all, byLoad);
        if (byCore[busiest] < busyBytesPerSecond || byCore[busiest] <= 2 * byCore[idlest]) {
            return null;
        }

        long surplus = (byCore[busiest] - byCore[idlest]) / 2;
        List<Load> own = logs.stream().filter(log -> log.core == busiest).toList();
        Load fittest = Collections.min(own, Comparator.comparingLong(log -> Math.abs(log.bytesPerSecond - surplus)));
        if (Math.abs(fittest.bytesPerSecond - surplus) <= surplus / 2) {
            return new Step(fittest, idlest);
        }
        Load hottest = Collections.max(own, Comparator.comparingLong(Load::bytesPerSecond));
        // A log that has more than the surplus would only take the overload along. The coordinator splits such a one.
        return hottest.bytesPerSecond < surplus ? new Step(hottest, idlest) : null;
    }

    /** The part of all writes that the busiest core takes. */
    static double busiestShare(List<Load> logs) {
        LongSummaryStatistics byCore = logs.stream()
                .collect(Collectors.groupingBy(Load::core, Collectors.summingLong(Load::bytesPerSecond)))
                .values()
                .stream()
                .collect(Collectors.summarizingLong(Long::longValue));
        return byCore.getSum() == 0 ? 1 : (double) byCore.getMax() / byCore.getSum();
    }
}
