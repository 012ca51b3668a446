package io.braid.internal.node.settings;

import io.braid.internal.protocol.message.ListenerAddress;
import io.braid.internal.protocol.runtime.Address;

/**
 * A port on which a node takes clients.
 *
 * @param name as {@link ListenerAddress} has it
 * @param key that of the setting for {@code bound}
 */
public record Listener(String name, String key, Address bound, Address advertised) {
    public boolean speaksKafka() {
        return name.equals(ListenerAddress.KAFKA) || name.equals(ListenerAddress.KAFKA_EXTERNAL);
    }
}
