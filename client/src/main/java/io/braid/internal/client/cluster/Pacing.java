package io.braid.internal.client.cluster;

import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.Loop;
import java.util.concurrent.TimeUnit;

/**
 * The waits between attempts. They stay short for as long as a failover takes, so that its end is not missed by much,
 * and then grow.
 */
public final class Pacing {
    private static final long FAILOVER_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long FIRST_MILLIS = 5;
    private static final long SHORT_MILLIS = 40;

    private final Loop loop;
    private final Backoff early;
    private final Backoff late;
    private final long calmNanos;
    private boolean failing;
    private long firstNanos;
    private long lastNanos;

    public Pacing(Loop loop, long longestMillis) {
        this.loop = loop;
        this.early = new Backoff(loop, FIRST_MILLIS, SHORT_MILLIS);
        this.late = new Backoff(loop, 2 * SHORT_MILLIS, longestMillis);
        this.calmNanos = TimeUnit.MILLISECONDS.toNanos(longestMillis + 1000);
    }

    /** A failure that comes long after the last one counts as the first. */
    public Loop.Timer retry(Runnable task) {
        long nowNanos = loop.nanoTime();
        if (!failing || nowNanos - lastNanos > calmNanos) {
            failing = true;
            firstNanos = nowNanos;
            early.reset();
            late.reset();
        }
        lastNanos = nowNanos;
        return (nowNanos - firstNanos < FAILOVER_NANOS ? early : late).retry(task);
    }

    public void reset() {
        failing = false;
    }
}
