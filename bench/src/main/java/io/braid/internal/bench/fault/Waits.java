package io.braid.internal.bench.fault;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Times records that wait for one thing, and get it in the order of their lane. Any thread may use it. */
final class Waits {
    private final String awaited;
    private final List<ArrayDeque<Long>> pendingNanosByLane = new ArrayList<>();
    private long ended;
    private long longestNanos;

    Waits(String awaited) {
        this.awaited = awaited;
    }

    synchronized void begin(int lane) {
        pending(lane).add(System.nanoTime());
    }

    synchronized void end(int lane, int records) {
        long nowNanos = System.nanoTime();
        ArrayDeque<Long> pending = pending(lane);
        ended += records;
        // A record that is read twice is the load's to report.
        for (int i = 0; i < records && !pending.isEmpty(); i++) {
            longestNanos = Math.max(longestNanos, nowNanos - pending.remove());
        }
    }

    synchronized long endedRecords() {
        return ended;
    }

    /** Waits for the records begun so far, and returns the longest wait since the last call. */
    double takeLongestSeconds() throws IOException, InterruptedException {
        long nowNanos = System.nanoTime();
        Waiting.until(awaited, () -> {
            long lanes = lanesWaitingSince(nowNanos);
            return Waiting.unless(lanes == 0, lanes + " streams have not answered.");
        });
        synchronized (this) {
            long millis = TimeUnit.NANOSECONDS.toMillis(longestNanos);
            longestNanos = 0;
            return millis / 1e3;
        }
    }

    private ArrayDeque<Long> pending(int lane) {
        while (pendingNanosByLane.size() <= lane) {
            pendingNanosByLane.add(new ArrayDeque<>());
        }
        return pendingNanosByLane.get(lane);
    }

    private synchronized long lanesWaitingSince(long nanos) {
        return pendingNanosByLane.stream()
                .filter(pending -> !pending.isEmpty() && pending.element() - nanos < 0)
                .count();
    }
}
