package io.braid.internal.protocol.runtime;

import java.util.concurrent.TimeUnit;

/** Waits that double from one failure to the next, with jitter so that peers do not retry in step. */
public final class Backoff {
    private final Loop loop;
    private final long firstNanos;
    private final long longestNanos;
    private long nextNanos;

    public Backoff(Loop loop, long firstMillis, long longestMillis) {
        this.loop = loop;
        this.firstNanos = TimeUnit.MILLISECONDS.toNanos(firstMillis);
        this.longestNanos = TimeUnit.MILLISECONDS.toNanos(longestMillis);
        this.nextNanos = firstNanos;
    }

    public Loop.Timer retry(Runnable task) {
        long delayNanos = loop.random().nextLong(nextNanos / 2, nextNanos + 1);
        nextNanos = Math.min(longestNanos, 2 * nextNanos);
        return loop.schedule(delayNanos, task);
    }

    public void reset() {
        nextNanos = firstNanos;
    }
}
