package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.StreamSpec;

/**
 * The place of a log on a broker.
 *
 * @param index among the broker's shared logs with these replicas and durability, or {@link #UNSHARED}
 */
record Slot(int brokerId, int replicas, Durability durability, int index) {
    /** The log belongs to one stream, and goes with it. */
    static final int UNSHARED = -1;

    static Slot of(int brokerId, StreamSpec spec, int index) {
        return new Slot(brokerId, spec.replicas(), spec.durability(), index);
    }

    boolean isShared() {
        return index != UNSHARED;
    }
}
