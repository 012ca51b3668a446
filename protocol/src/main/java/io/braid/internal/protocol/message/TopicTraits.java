package io.braid.internal.protocol.message;

import java.util.List;

/**
 * What only Kafka's protocol can say of a stream.
 *
 * @param appendTime whether brokers put their own time in place of the records' timestamps
 * @param compacted whether each record needs a key, since only the newest of each key is wanted
 * @param configs as they were given, in order of name. They are kept to be shown, and the spec has what they mean.
 */
public record TopicTraits(boolean appendTime, boolean compacted, List<Config> configs) {
    public static final int MAX_CONFIGS_LENGTH = 4096;
    public static final TopicTraits NONE = new TopicTraits(false, false, List.of());

    public record Config(String name, String value) {}
}
