package io.braid.internal.flink.table;

import static org.apache.flink.configuration.ConfigOptions.key;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.factories.FactoryUtil;
import org.jspecify.annotations.Nullable;

/** The options of a table as a whole. Names that Flink's Kafka connector has too mean the same here. */
final class TableOptions {
    static final ConfigOption<String> SERVERS = key("servers").stringType().noDefaultValue();
    static final ConfigOption<List<String>> STREAM =
            key("stream").stringType().asList().noDefaultValue();
    static final ConfigOption<String> STREAM_PATTERN =
            key("stream-pattern").stringType().noDefaultValue();
    static final ConfigOption<String> VALUE_FORMAT =
            key("value.format").stringType().noDefaultValue();
    static final ConfigOption<String> KEY_FORMAT =
            key("key.format").stringType().noDefaultValue();
    static final ConfigOption<List<String>> KEY_FIELDS =
            key("key.fields").stringType().asList().noDefaultValue();
    static final ConfigOption<String> KEY_FIELDS_PREFIX =
            key("key.fields-prefix").stringType().noDefaultValue();
    static final ConfigOption<ValueFields> VALUE_FIELDS =
            key("value.fields-include").enumType(ValueFields.class).defaultValue(ValueFields.ALL);

    static final List<ConfigOption<?>> OPTIONAL = List.of(
            STREAM,
            STREAM_PATTERN,
            FactoryUtil.FORMAT,
            VALUE_FORMAT,
            KEY_FORMAT,
            KEY_FIELDS,
            KEY_FIELDS_PREFIX,
            VALUE_FIELDS);

    private static final String NO_BUFFER = "Rows are not merged by key. Use 'sink.linger' to gather them into chunks.";

    /** What to do instead of using an option of Kafka's connectors, or one that would hold a password. */
    private static final Map<String, String> FOREIGN = Map.of(
            "topic", "Use 'stream'.",
            "topic-pattern", "Use 'stream-pattern'.",
            "properties.bootstrap.servers", "Use 'servers'.",
            "properties.group.id", "Use 'consumer-group'.",
            "properties.auto.offset.reset", "Use 'scan.startup.fallback'.",
            "security.password", "Use 'security.password-file' or 'security.password-variable'.",
            "sink.semantic", "Use 'sink.delivery-guarantee'.",
            "sink.transaction-naming-strategy", "The sink has one way to name its transactions. Leave it out.",
            "sink.buffer-flush.max-rows", NO_BUFFER,
            "sink.buffer-flush.interval", NO_BUFFER);

    enum ValueFields {
        ALL,
        EXCEPT_KEY
    }

    private final ReadableConfig config;

    TableOptions(ReadableConfig config) {
        this.config = config;
    }

    static void refuseForeign(Set<String> keys) {
        for (String key : new TreeSet<>(keys)) {
            if (FOREIGN.containsKey(key) || key.startsWith("properties.")) {
                throw new ValidationException("The option '" + key + "' has no meaning in Braid. "
                        + FOREIGN.getOrDefault(
                                key, "Braid's client is set up by 'scan.*', 'sink.*' and 'security.*'."));
            }
        }
    }

    boolean has(ConfigOption<?> option) {
        return config.getOptional(option).isPresent();
    }

    /** For an option that is set or has a default. */
    <T> T get(ConfigOption<T> option) {
        return config.get(option);
    }

    <T> Optional<T> find(ConfigOption<T> option) {
        return config.getOptional(option);
    }

    /** Hands the value over if the option is set, and puts the option's name in front of a refusal. */
    <T> void apply(ConfigOption<T> option, Consumer<T> setter) {
        Optional<T> value = find(option);
        try {
            value.ifPresent(setter);
        } catch (IllegalArgumentException e) {
            throw new ValidationException("The option '" + option.key() + "' is wrong. " + e.getMessage());
        }
    }

    /** Refuses an option that would have no effect. */
    void allowOnlyIf(boolean holds, String condition, ConfigOption<?> option) {
        if (!holds && has(option)) {
            throw new ValidationException(
                    "The option '" + option.key() + "' has an effect only with " + condition + ".");
        }
    }

    void requireIf(boolean holds, String condition, ConfigOption<?> option) {
        if (holds && !has(option)) {
            throw new ValidationException("With " + condition + ", the option '" + option.key() + "' is needed.");
        }
    }

    void requireExactlyIf(boolean holds, String condition, ConfigOption<?> option) {
        allowOnlyIf(holds, condition, option);
        requireIf(holds, condition, option);
    }

    void requireOneOf(ConfigOption<?> first, ConfigOption<?> second) {
        if (has(first) == has(second)) {
            throw new ValidationException("A table needs one of the options '" + first.key() + "' and '" + second.key()
                    + "', but has " + (has(first) ? "both." : "neither."));
        }
    }

    /** The table's stream, or null when it has a list of several or a pattern. */
    @Nullable
    String onlyStream() {
        return find(STREAM)
                .filter(names -> names.size() == 1)
                .map(names -> names.get(0))
                .orElse(null);
    }
}
