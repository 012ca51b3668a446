package io.braid.internal.kafka.group;

import io.braid.internal.protocol.wire.Wire;

/**
 * The note on a consumer group as a whole. It is stored: see {@link Wire} for how it may change.
 *
 * @param epoch the generation, in the classic protocol
 * @param protocol the assignor that is in use
 * @param stable whether the members' notes have the assignment of this generation
 */
record Head(Type type, int epoch, String protocolType, String protocol, String leader, boolean stable) {
    /** Of a consumer group that has only offsets, or nothing. */
    static final Head NONE = new Head(Type.CLASSIC, 0, "", "", "", true);

    enum Type {
        CLASSIC,
        /** Kafka's newer protocol, in which the broker assigns. */
        CONSUMER
    }
}
