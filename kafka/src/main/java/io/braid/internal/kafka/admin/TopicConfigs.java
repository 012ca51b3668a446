package io.braid.internal.kafka.admin;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.message.TopicTraits;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.requests.DescribeConfigsResponse;
import org.jspecify.annotations.Nullable;

/**
 * Between Kafka's configs and a stream's spec. The spec is what counts, and may also be changed natively, so a config
 * is shown as it was given only while it still says the same. Methods throw an {@link InvalidConfigurationException}.
 */
public final class TopicConfigs {
    private static final String POLICY = TopicConfig.CLEANUP_POLICY_CONFIG;
    private static final String FLUSH = TopicConfig.FLUSH_MESSAGES_INTERVAL_CONFIG;
    private static final String MIN_REPLICAS = TopicConfig.MIN_IN_SYNC_REPLICAS_CONFIG;
    private static final String MAX_BYTES = TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
    private static final String RETENTION_MILLIS = TopicConfig.RETENTION_MS_CONFIG;
    private static final String RETENTION_BYTES = TopicConfig.RETENTION_BYTES_CONFIG;
    private static final String TIME_TYPE = TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG;

    private TopicConfigs() {}

    /** Whether its policy lets records go by their age or offset. */
    public static boolean deletes(StreamSpec spec) {
        return deletes(stored(spec));
    }

    /** With {@code replicas} 0, the coordinator picks their number. */
    static StreamSpec newSpec(int partitions, int replicas, Map<String, String> configs) {
        StreamSpec spec =
                new StreamSpec(partitions, 1, replicas, durability(configs), 0, 1, minReplicas(configs, replicas));
        return apply(spec, configs);
    }

    /** The spec with exactly these configs. */
    static StreamSpec apply(StreamSpec spec, Map<String, String> configs) {
        TopicConfigTable.check(configs);
        if (durability(configs) != spec.durability() || minReplicas(configs, spec.replicas()) != spec.minReplicas()) {
            throw new InvalidConfigurationException(MIN_REPLICAS + " and " + FLUSH
                    + "=1 pick the logs that a topic is in, and cannot change. Create a new topic with them.");
        }
        TopicTraits traits = new TopicTraits(
                TopicConfigTable.value(TIME_TYPE, configs.get(TIME_TYPE)).equals(TimestampType.LOG_APPEND_TIME.name),
                policy(configs).contains(TopicConfig.CLEANUP_POLICY_COMPACT),
                new TreeMap<>(configs)
                        .entrySet().stream()
                                .map(config -> new TopicTraits.Config(config.getKey(), config.getValue()))
                                .toList());
        return spec.withTraits(traits, maxBytes(configs))
                .withRetention(retentionMillis(configs), laneRetentionBytes(configs) * spec.lanes());
    }

    /** As {@link #apply}, but what cannot change need not be named. */
    static StreamSpec replace(StreamSpec spec, Map<String, String> configs) {
        Map<String, String> all = given(spec);
        all.keySet()
                .retainAll(spec.durability() == Durability.FSYNC ? Set.of(MIN_REPLICAS, FLUSH) : Set.of(MIN_REPLICAS));
        all.putAll(configs);
        return apply(spec, all);
    }

    static Map<String, String> whole(Map<String, @Nullable String> configs) {
        Map<String, String> whole = new TreeMap<>();
        configs.forEach((name, value) -> {
            if (value == null) {
                throw new InvalidConfigurationException("A config has no value.");
            }
            whole.put(name, value);
        });
        return whole;
    }

    /** The configs that make this spec. The caller may change them. */
    static Map<String, String> given(StreamSpec spec) {
        Map<String, String> configs = stored(spec);
        if (durability(configs) != spec.durability()) {
            configs.put(FLUSH, "1");
        }
        if (minReplicas(configs, spec.replicas()) != spec.minReplicas()) {
            configs.put(MIN_REPLICAS, Integer.toString(spec.minReplicas()));
        }
        if (number(MAX_BYTES, configs) != spec.maxRecordBytes()) {
            configs.put(MAX_BYTES, Integer.toString(spec.maxRecordBytes()));
        }
        if (retentionMillis(configs) != spec.retentionMillis()) {
            configs.put(RETENTION_MILLIS, Long.toString(spec.retentionMillis() == 0 ? -1 : spec.retentionMillis()));
        }
        if (laneRetentionBytes(configs) != spec.laneRetentionBytes()) {
            configs.put(RETENTION_BYTES, Long.toString(spec.retentionBytes() == 0 ? -1 : spec.laneRetentionBytes()));
        }
        return configs;
    }

    static List<DescribeConfigsResponseData.DescribeConfigsResourceResult> describe(StreamSpec spec) {
        Map<String, String> given = given(spec);
        List<DescribeConfigsResponseData.DescribeConfigsResourceResult> all = new ArrayList<>();
        for (ConfigDef.ConfigKey key : TopicConfigTable.keys()) {
            String text = given.get(key.name);
            if (text != null || !TopicConfigTable.isFormer(key.name)) {
                Object value = text == null && key.name.equals(MIN_REPLICAS)
                        ? spec.minReplicas()
                        : TopicConfigTable.value(key.name, text);
                DescribeConfigsResponse.ConfigSource source = text == null
                        ? DescribeConfigsResponse.ConfigSource.DEFAULT_CONFIG
                        : DescribeConfigsResponse.ConfigSource.TOPIC_CONFIG;
                all.add(new DescribeConfigsResponseData.DescribeConfigsResourceResult()
                        .setName(key.name)
                        .setValue(ConfigDef.convertToString(value, key.type))
                        .setConfigSource(source.id())
                        .setConfigType(DescribeConfigsResponse.ConfigType.valueOf(key.type.name())
                                .id())
                        .setDocumentation(null));
            }
        }
        return all;
    }

    /** Any client of the coordinator could have put them there, so those that make no sense are left out. */
    private static Map<String, String> stored(StreamSpec spec) {
        Map<String, String> configs = new TreeMap<>();
        for (TopicTraits.Config config : spec.traits().configs()) {
            try {
                TopicConfigTable.value(config.name(), config.value());
                configs.put(config.name(), config.value());
            } catch (InvalidConfigurationException unknownHere) {
                // It is also what a later release may have stored.
            }
        }
        return configs;
    }

    private static Durability durability(Map<String, String> configs) {
        return number(FLUSH, configs) == 1 ? Durability.FSYNC : Durability.REPLICATED;
    }

    private static int minReplicas(Map<String, String> configs, int replicas) {
        return (int) Math.min(number(MIN_REPLICAS, configs), replicas);
    }

    private static int maxBytes(Map<String, String> configs) {
        return (int) Math.max(1, Math.min(number(MAX_BYTES, configs), Limits.MAX_RECORD_BYTES));
    }

    private static long retentionMillis(Map<String, String> configs) {
        return limit(RETENTION_MILLIS, configs, Limits.MAX_RETENTION_MILLIS);
    }

    private static long laneRetentionBytes(Map<String, String> configs) {
        return limit(RETENTION_BYTES, configs, Limits.MAX_RETENTION_BYTES / Limits.MAX_LANES_PER_STREAM);
    }

    /** 0 for none, which is also what a number above {@code most} comes to. */
    private static long limit(String name, Map<String, String> configs, long most) {
        long number = number(name, configs);
        return number < 0 || number > most || !deletes(configs) ? 0 : Math.max(1, number);
    }

    private static boolean deletes(Map<String, String> configs) {
        return policy(configs).contains(TopicConfig.CLEANUP_POLICY_DELETE);
    }

    private static List<String> policy(Map<String, String> configs) {
        return TopicConfigTable.items(POLICY, configs.get(POLICY));
    }

    private static long number(String name, Map<String, String> configs) {
        return ((Number) TopicConfigTable.value(name, configs.get(name))).longValue();
    }
}
