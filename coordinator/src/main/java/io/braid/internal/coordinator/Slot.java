package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.StreamSpec;

/**
 * The place of a log on the broker that is its home.
 *
 * @param index among the broker's shared logs with the same replicas, durability and minimum, or {@link #UNSHARED}
 */
record Slot(int brokerId, int replicas, Durability durability, int index, int minReplicas) {
    /** The log belongs to one stream, and goes with it. */
    static final int UNSHARED = -1;

    static Slot of(int brokerId, StreamSpec spec, int index) {
        return new Slot(brokerId, spec.replicas(), spec.durability(), index, spec.minReplicas());
    }

    boolean isShared() {
        return index != UNSHARED;
    }
}
