package io.braid.internal.bench;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Decides when a system is warm: after a least time, once its rate has stopped rising, or at half as long again. */
final class WarmUp {
    static final int USUAL_SECONDS = 240;

    private static final int LEAST_SLICES = 8;
    private static final int MOST_SLICES = 12;
    private static final double TOLERATED_RISE = 1.05;

    private final Duration least;
    private final List<Double> rates = new ArrayList<>();

    WarmUp(Duration least) {
        this.least = least;
    }

    /** How long to measure for each call of {@link #add}. */
    Duration slice() {
        return least.dividedBy(LEAST_SLICES);
    }

    void add(double recordsPerSecond) {
        rates.add(recordsPerSecond);
    }

    boolean isOver() {
        return isFlat() || rates.size() >= MOST_SLICES;
    }

    /** Compares the last two slices with the two before them, since one alone is too noisy. */
    boolean isFlat() {
        int count = rates.size();
        return count >= LEAST_SLICES
                && rates.get(count - 1) + rates.get(count - 2)
                        <= TOLERATED_RISE * (rates.get(count - 3) + rates.get(count - 4));
    }
}
