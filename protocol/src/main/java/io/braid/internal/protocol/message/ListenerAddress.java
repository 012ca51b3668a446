package io.braid.internal.protocol.message;

import io.braid.internal.protocol.runtime.Address;

/** Where clients reach a node that come in through the listeners of one name. */
public record ListenerAddress(String listener, Address address) {
    /** The listener that every node has, and that nodes use among themselves. */
    public static final String MAIN = "";

    public static final String EXTERNAL = "external";
    public static final String KAFKA = "kafka";
    public static final String KAFKA_EXTERNAL = "kafka-external";
}
