package io.braid.internal.broker.lane;

import java.util.concurrent.atomic.AtomicLong;

/** A limit on something that one core counts. Any thread may read the count. */
public final class Budget {
    private final long limit;
    private final AtomicLong used = new AtomicLong();

    public Budget(long limit) {
        this.limit = limit;
    }

    public long limit() {
        return limit;
    }

    public long used() {
        return used.getOpaque();
    }

    public boolean hasRoom(long amount) {
        return used.getPlain() + amount <= limit;
    }

    /** Counts {@code amount} whether or not there is room; a negative one gives back. */
    public void add(long amount) {
        used.setOpaque(used.getPlain() + amount);
    }
}
