package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.StreamSpec;

/**
 * The place of a log on the broker that is its home.
 *
 * @param index among the broker's shared logs that agree in all else, or {@link #UNSHARED}
 * @param expiring whether it is for lanes that are created with a retention. Apart from those that are kept for ever,
 *     their segments mostly empty as a whole and need no rewriting.
 */
record Slot(int brokerId, int replicas, Durability durability, int index, int minReplicas, boolean expiring) {
    /** The log belongs to one stream, and goes with it. */
    static final int UNSHARED = -1;

    static Slot of(int brokerId, StreamSpec spec, int index) {
        boolean expiring = spec.retentionMillis() > 0 || spec.retentionBytes() > 0;
        return new Slot(brokerId, spec.replicas(), spec.durability(), index, spec.minReplicas(), expiring);
    }

    /** The slot for a log of the same class in another place. */
    Slot at(int otherBrokerId, int otherIndex) {
        return new Slot(otherBrokerId, replicas, durability, otherIndex, minReplicas, expiring);
    }

    boolean isShared() {
        return index != UNSHARED;
    }

    /** Whether lanes may move between the two logs. */
    boolean tradesWith(Slot other) {
        return isShared()
                && other.isShared()
                && replicas == other.replicas
                && durability == other.durability
                && minReplicas == other.minReplicas;
    }
}
