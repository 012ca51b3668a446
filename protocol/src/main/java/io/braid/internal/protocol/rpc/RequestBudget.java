package io.braid.internal.protocol.rpc;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Counts the bytes of the clients' requests that one loop is receiving, or has taken and not yet answered. While it is
 * spent, the loop stops reading from the clients that have a payload pending, and TCP slows them down. Others, such as
 * consumers, go on.
 */
final class RequestBudget {
    private final long limitBytes;
    private final Set<Intake> held = new LinkedHashSet<>();
    private volatile long usedBytes;

    RequestBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    /** Any thread may ask. */
    long usedBytes() {
        return usedBytes;
    }

    long limitBytes() {
        return limitBytes;
    }

    /** Each new connection is read once before it is held, so enough of them would go far past the limit. */
    boolean isOverdrawn() {
        return usedBytes >= 2 * limitBytes;
    }

    /** Takes bytes, or with a negative number gives them back. */
    void add(int bytes) {
        usedBytes = usedBytes() + bytes;
        if (usedBytes < limitBytes && !held.isEmpty()) {
            List<Intake> resumed = List.copyOf(held);
            held.clear();
            resumed.forEach(Intake::regulate);
        }
    }

    boolean isKeepingAnyWaiting() {
        return !held.isEmpty();
    }

    void forget(Intake connection) {
        held.remove(connection);
    }

    /** Whether the connection must wait. If so, it is regulated again when there is room. */
    boolean holds(Intake connection) {
        if (usedBytes < limitBytes) {
            return false;
        }
        held.add(connection);
        return true;
    }
}
