package io.braid.internal.coordinator;

import java.util.concurrent.atomic.AtomicLong;

/** What a voter shows of itself to other threads. Only its loop writes them. */
public final class LeaderGauges {
    final AtomicLong oldestTransactionMillis = new AtomicLong();
    final AtomicLong failovers = new AtomicLong();
    volatile boolean leading;

    public boolean isLeading() {
        return leading;
    }

    /** The age of the oldest undecided transaction while the voter leads, and otherwise 0. */
    public double oldestTransactionSeconds() {
        return oldestTransactionMillis.get() / 1e3;
    }

    /** How often a node has been taken for dead under the voter's lead. One that said goodbye does not count. */
    public long failovers() {
        return failovers.get();
    }
}
