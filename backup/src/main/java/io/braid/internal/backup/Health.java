package io.braid.internal.backup;

import io.braid.internal.protocol.runtime.Loop;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Whether the disk is fit for new replicas. Any thread may use it, and never waits for the disk. */
final class Health {
    private static final long FIRST_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MINUTES.toNanos(5);

    private final Loop clock;
    private final StallWatch syncs;
    private final List<StallWatch> writes;
    private long pauseNanos;
    private long lastErrorNanos;

    Health(BackupThreads threads) {
        Loop syncer = threads.syncer();
        this.syncs = new StallWatch(syncer, "sync");
        this.writes = threads.writers().stream()
                .map(writer -> new StallWatch(writer, "write"))
                .toList();
        this.clock = syncer;
    }

    void onSynced() {
        syncs.onProgress();
    }

    synchronized boolean isFailing() {
        boolean stalled = syncs.isStalled();
        for (StallWatch watch : writes) {
            stalled |= watch.isStalled();
        }
        return stalled || (pauseNanos > 0 && clock.nanoTime() - lastErrorNanos < pauseNanos);
    }

    /** A write or sync has failed. The pause doubles when that happens again soon after the last pause has ended. */
    synchronized void onError() {
        long quietNanos = clock.nanoTime() - lastErrorNanos;
        if (pauseNanos == 0 || quietNanos > pauseNanos + LONGEST_PAUSE_NANOS) {
            pauseNanos = FIRST_PAUSE_NANOS;
        } else if (quietNanos >= pauseNanos) {
            pauseNanos = Math.min(LONGEST_PAUSE_NANOS, 2 * pauseNanos);
        }
        lastErrorNanos += quietNanos;
    }
}
