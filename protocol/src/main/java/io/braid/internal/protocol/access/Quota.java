package io.braid.internal.protocol.access;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A byte rate that all cores of a node share without a lock. A second's worth may be saved up. */
public final class Quota {
    private static final long SECOND_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long NEVER_USED = Long.MIN_VALUE;

    /** When the bytes so far will have been paid for. */
    private final AtomicLong paidNanos = new AtomicLong(NEVER_USED);

    private volatile long bytesPerSecond;

    /** 0 is no limit. A change forgives the debt. */
    void setRate(long rate) {
        if (rate != bytesPerSecond) {
            bytesPerSecond = rate;
            paidNanos.set(NEVER_USED);
        }
    }

    public boolean isLimited() {
        return bytesPerSecond > 0;
    }

    /** How much to send at once, so that the pause after it is well within a client's time-outs. */
    public int limit(int wantedBytes) {
        long rate = bytesPerSecond;
        return rate == 0 ? wantedBytes : (int) Math.min(wantedBytes, rate);
    }

    /** Takes bytes in any case, and returns for how long nothing more should be asked. */
    public long take(long bytes, long nowNanos) {
        long rate = bytesPerSecond;
        if (rate == 0) {
            return 0;
        }
        while (true) {
            long paid = paidNanos.get();
            long earliest = nowNanos - SECOND_NANOS;
            long next = (paid == NEVER_USED || paid - earliest < 0 ? earliest : paid) + bytes * SECOND_NANOS / rate;
            if (paidNanos.compareAndSet(paid, next)) {
                return Math.max(0, next - nowNanos);
            }
        }
    }
}
