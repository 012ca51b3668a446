package io.braid.internal.kafka.admin;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.message.TopicTraits;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

/** The configs that Kafka's topics have, with their types and Braid's defaults. {@link TopicConfigs} maps a few. */
final class TopicConfigTable {
    private static final int MAX_LENGTH = TopicTraits.MAX_CONFIGS_LENGTH;
    private static final ConfigDef ALL = new ConfigDef();

    /** Those of Kafka 3, which MirrorMaker may bring along. They are shown only where they were given. */
    private static final Set<String> FORMER =
            Set.of("message.downconversion.enable", "message.format.version", "message.timestamp.difference.max.ms");

    static {
        define("cleanup.policy", ConfigDef.Type.LIST, "delete", ConfigDef.ValidList.in("compact", "delete"));
        define("compression.gzip.level", ConfigDef.Type.INT, -1, ConfigDef.Range.between(-1, 9));
        define("compression.lz4.level", ConfigDef.Type.INT, 9, ConfigDef.Range.between(1, 17));
        define(
                "compression.type",
                ConfigDef.Type.STRING,
                "producer",
                ConfigDef.ValidString.in("uncompressed", "zstd", "lz4", "snappy", "gzip", "producer"));
        define("compression.zstd.level", ConfigDef.Type.INT, 3, ConfigDef.Range.between(-131_072, 22));
        atLeast("delete.retention.ms", ConfigDef.Type.LONG, 86_400_000L, 0);
        define("errors.deadletterqueue.group.enable", ConfigDef.Type.BOOLEAN, false, null);
        atLeast("file.delete.delay.ms", ConfigDef.Type.LONG, 60_000L, 0);
        atLeast("flush.messages", ConfigDef.Type.LONG, Long.MAX_VALUE, 1);
        atLeast("flush.ms", ConfigDef.Type.LONG, Long.MAX_VALUE, 0);
        define("follower.replication.throttled.replicas", ConfigDef.Type.LIST, "", null);
        atLeast("index.interval.bytes", ConfigDef.Type.INT, 4096, 0);
        define("leader.replication.throttled.replicas", ConfigDef.Type.LIST, "", null);
        atLeast("local.retention.bytes", ConfigDef.Type.LONG, -2L, -2);
        atLeast("local.retention.ms", ConfigDef.Type.LONG, -2L, -2);
        atLeast("max.compaction.lag.ms", ConfigDef.Type.LONG, Long.MAX_VALUE, 1);
        atLeast("max.decompressed.message.bytes", ConfigDef.Type.INT, Entry.MAX_BYTES, 1);
        atLeast("max.message.bytes", ConfigDef.Type.INT, Limits.DEFAULT_MAX_RECORD_BYTES, 0);
        define("message.downconversion.enable", ConfigDef.Type.BOOLEAN, true, null);
        define("message.format.version", ConfigDef.Type.STRING, "3.0", null);
        atLeast("message.timestamp.after.max.ms", ConfigDef.Type.LONG, Long.MAX_VALUE, 0);
        atLeast("message.timestamp.before.max.ms", ConfigDef.Type.LONG, Long.MAX_VALUE, 0);
        atLeast("message.timestamp.difference.max.ms", ConfigDef.Type.LONG, Long.MAX_VALUE, 0);
        define(
                "message.timestamp.type",
                ConfigDef.Type.STRING,
                "CreateTime",
                ConfigDef.ValidString.in("CreateTime", "LogAppendTime"));
        define("min.cleanable.dirty.ratio", ConfigDef.Type.DOUBLE, 0.5, ConfigDef.Range.between(0, 1));
        atLeast("min.compaction.lag.ms", ConfigDef.Type.LONG, 0L, 0);
        atLeast("min.insync.replicas", ConfigDef.Type.INT, StreamSpec.DEFAULT_MIN_REPLICAS, 1);
        define("preallocate", ConfigDef.Type.BOOLEAN, false, null);
        atLeast("remote.copy.lag.bytes", ConfigDef.Type.LONG, -1L, -1);
        atLeast("remote.copy.lag.ms", ConfigDef.Type.LONG, 0L, -1);
        define("remote.log.copy.disable", ConfigDef.Type.BOOLEAN, false, null);
        define("remote.log.delete.on.disable", ConfigDef.Type.BOOLEAN, false, null);
        define("remote.storage.enable", ConfigDef.Type.BOOLEAN, false, null);
        define("retention.bytes", ConfigDef.Type.LONG, -1L, null);
        atLeast("retention.ms", ConfigDef.Type.LONG, -1L, -1);
        atLeast("segment.bytes", ConfigDef.Type.INT, 1 << 30, 14);
        atLeast("segment.index.bytes", ConfigDef.Type.INT, 10 << 20, 4);
        atLeast("segment.jitter.ms", ConfigDef.Type.LONG, 0L, 0);
        atLeast("segment.ms", ConfigDef.Type.LONG, 604_800_000L, 1);
        define("unclean.leader.election.enable", ConfigDef.Type.BOOLEAN, false, null);
    }

    private TopicConfigTable() {}

    /** In order of name. */
    static Collection<ConfigDef.ConfigKey> keys() {
        return ALL.configKeys().values();
    }

    static boolean isFormer(String name) {
        return FORMER.contains(name);
    }

    /** Throws an {@link InvalidConfigurationException} unless each is a config with a possible value. */
    static void check(Map<String, String> given) {
        given.forEach(TopicConfigTable::value);
    }

    /** Parses {@code text}, or without one gives the default. */
    static Object value(String name, @Nullable String text) {
        if (name.length() > MAX_LENGTH || (text != null && text.length() > MAX_LENGTH)) {
            throw new InvalidConfigurationException("A topic's configs may have " + MAX_LENGTH + " characters.");
        }
        ConfigDef.ConfigKey key = ALL.configKeys().get(name);
        if (key == null) {
            throw new InvalidConfigurationException("A topic has no config named " + name + ".");
        }
        try {
            Object value = text == null ? key.defaultValue : ConfigDef.parseType(name, text, key.type);
            if (key.validator != null) {
                key.validator.ensureValid(name, value);
            }
            return value;
        } catch (ConfigException e) {
            throw new InvalidConfigurationException(e.getMessage(), e);
        }
    }

    static List<String> items(String name, @Nullable String text) {
        if (value(name, text) instanceof List<?> items) {
            return items.stream().map(String::valueOf).toList();
        }
        throw new InvalidConfigurationException(name + " is no list, so nothing can be appended or subtracted.");
    }

    private static void atLeast(String name, ConfigDef.Type type, Number usual, long least) {
        define(name, type, usual, ConfigDef.Range.atLeast(least));
    }

    private static void define(
            String name, ConfigDef.Type type, Object usual, ConfigDef.@Nullable Validator validator) {
        ALL.define(name, type, usual, validator, ConfigDef.Importance.LOW, "");
    }
}
