package io.braid.internal.backup;

import io.braid.internal.protocol.runtime.Loop;
import java.util.concurrent.TimeUnit;

/** Paces work on one loop to a rate, with timers. */
final class Throttle {
    private static final int SMALLEST_BLOCK_BYTES = 4 << 10;
    private static final int BLOCKS_PER_SECOND = 8;

    private final Loop loop;
    private final long bytesPerSecond;
    private long paidUntilNanos;

    Throttle(Loop loop, long bytesPerSecond) {
        this.loop = loop;
        this.bytesPerSecond = Math.max(1, bytesPerSecond);
        this.paidUntilNanos = loop.nanoTime();
    }

    /** How much to do in one step. */
    int blockBytes() {
        return (int) Math.max(SMALLEST_BLOCK_BYTES, Math.min(Scan.BLOCK_BYTES, bytesPerSecond / BLOCKS_PER_SECOND));
    }

    /** Runs {@code next} once the {@code bytes} just handled are paid for. The time that they took counts, once. */
    void after(int bytes, Runnable next) {
        long nowNanos = loop.nanoTime();
        long costNanos = TimeUnit.SECONDS.toNanos(bytes) / bytesPerSecond;
        long delayNanos = Math.max(0, paidUntilNanos - nowNanos + costNanos);
        paidUntilNanos = nowNanos + delayNanos;
        loop.schedule(delayNanos, next);
    }
}
