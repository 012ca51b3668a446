package io.braid.internal.flink.table;

import static org.apache.flink.configuration.ConfigOptions.key;

import io.braid.client.Isolation;
import io.braid.client.ResetPolicy;
import io.braid.flink.BraidOffsets;
import io.braid.flink.BraidSource;
import io.braid.flink.BraidSourceBuilder;
import io.braid.internal.client.Arguments;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;

/** The options for reading a table. What is not set keeps the default of {@link BraidSourceBuilder}. */
final class ScanOptions {
    static final ConfigOption<String> CONSUMER_GROUP =
            key("consumer-group").stringType().noDefaultValue();
    static final ConfigOption<Duration> DISCOVERY =
            key("scan.topic-partition-discovery.interval").durationType().noDefaultValue();
    static final ConfigOption<MemorySize> BUFFER_SIZE =
            key("scan.buffer-size").memoryType().noDefaultValue();
    static final ConfigOption<Duration> TIMEOUT =
            key("scan.timeout").durationType().noDefaultValue();

    private static final Side STARTUP = new Side("scan.startup");
    private static final Side BOUNDED = new Side("scan.bounded");
    private static final ConfigOption<ResetPolicy> FALLBACK =
            key("scan.startup.fallback").enumType(ResetPolicy.class).defaultValue(ResetPolicy.FAIL);
    private static final ConfigOption<Isolation> ISOLATION =
            key("scan.isolation").enumType(Isolation.class).noDefaultValue();
    private static final ConfigOption<Boolean> SPLIT_BY_GROUP =
            key("scan.split-by-group").booleanType().noDefaultValue();
    private static final ConfigOption<Boolean> FAIL_ON_LOSS =
            key("scan.fail-on-loss").booleanType().noDefaultValue();

    static final List<ConfigOption<?>> ALL = List.of(
            CONSUMER_GROUP,
            STARTUP.mode,
            STARTUP.offsets,
            STARTUP.time,
            FALLBACK,
            BOUNDED.mode,
            BOUNDED.offsets,
            BOUNDED.time,
            DISCOVERY,
            ISOLATION,
            SPLIT_BY_GROUP,
            FAIL_ON_LOSS,
            BUFFER_SIZE,
            TIMEOUT,
            FactoryUtil.SOURCE_PARALLELISM);

    /** The planner applies these to the strategy that it pushes down. */
    static final List<ConfigOption<?>> WATERMARKS = List.of(
            FactoryUtil.WATERMARK_EMIT_STRATEGY,
            FactoryUtil.WATERMARK_ALIGNMENT_GROUP,
            FactoryUtil.WATERMARK_ALIGNMENT_MAX_DRIFT,
            FactoryUtil.WATERMARK_ALIGNMENT_UPDATE_INTERVAL,
            FactoryUtil.SOURCE_IDLE_TIMEOUT);

    private enum Mode {
        EARLIEST_OFFSET,
        LATEST_OFFSET,
        GROUP_OFFSETS,
        TIMESTAMP,
        SPECIFIC_OFFSETS,
        SEALED,
        UNBOUNDED;

        /** Flink parses an option by this. */
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** The options for where to start, or for where to stop. */
    private record Side(ConfigOption<Mode> mode, ConfigOption<String> offsets, ConfigOption<Long> time) {
        Side(String prefix) {
            this(
                    key(prefix + ".mode").enumType(Mode.class).noDefaultValue(),
                    key(prefix + ".specific-offsets").stringType().noDefaultValue(),
                    key(prefix + ".timestamp-millis").longType().noDefaultValue());
        }

        String is(Mode value) {
            return "'" + mode.key() + "' = '" + value + "'";
        }

        void check(TableOptions options, Mode chosen) {
            options.requireExactlyIf(chosen == Mode.SPECIFIC_OFFSETS, is(Mode.SPECIFIC_OFFSETS), offsets);
            options.requireExactlyIf(chosen == Mode.TIMESTAMP, is(Mode.TIMESTAMP), time);
            options.requireIf(chosen == Mode.GROUP_OFFSETS, is(Mode.GROUP_OFFSETS), CONSUMER_GROUP);
        }

        void apply(TableOptions options, Mode chosen, ResetPolicy fallback, Consumer<BraidOffsets> setter) {
            switch (chosen) {
                case EARLIEST_OFFSET -> options.apply(mode, unused -> setter.accept(BraidOffsets.earliest()));
                case LATEST_OFFSET -> setter.accept(BraidOffsets.latest());
                case GROUP_OFFSETS -> setter.accept(BraidOffsets.committed(fallback));
                case TIMESTAMP ->
                    options.apply(
                            time,
                            millis -> setter.accept(BraidOffsets.time(
                                    Instant.ofEpochMilli(Arguments.notNegative("A timestamp", millis)))));
                case SPECIFIC_OFFSETS ->
                    options.apply(
                            offsets,
                            text -> setter.accept(BraidOffsets.at(SpecificOffsets.parse(text, options.onlyStream()))));
                case SEALED -> options.apply(mode, unused -> setter.accept(BraidOffsets.sealed()));
                case UNBOUNDED -> throw new ValidationException(is(chosen) + " names no place to start at.");
            }
        }
    }

    private ScanOptions() {}

    /** A builder that lacks only its deserializer. */
    static BraidSourceBuilder<RowData> toBuilder(TableOptions options) {
        BraidSourceBuilder<RowData> builder = BraidSource.builder();
        options.apply(TableOptions.SERVERS, builder::setServers);
        builder.setSecurity(SecurityOptions.toSecurity(options));
        options.apply(TableOptions.STREAM, builder::setStreams);
        options.apply(TableOptions.STREAM_PATTERN, regex -> builder.setStreamPattern(Pattern.compile(regex)));
        options.apply(CONSUMER_GROUP, builder::setConsumerGroup);
        options.apply(DISCOVERY, builder::setDiscoveryInterval);
        options.apply(ISOLATION, builder::setIsolation);
        options.apply(SPLIT_BY_GROUP, builder::setSplitByGroup);
        options.apply(FAIL_ON_LOSS, builder::setFailOnLoss);
        options.apply(BUFFER_SIZE, size -> builder.setBufferBytes(size.getBytes()));
        options.apply(TIMEOUT, builder::setTimeout);

        Mode start = options.find(STARTUP.mode)
                .orElse(options.has(CONSUMER_GROUP) ? Mode.GROUP_OFFSETS : Mode.EARLIEST_OFFSET);
        STARTUP.check(options, start);
        options.allowOnlyIf(start == Mode.GROUP_OFFSETS, STARTUP.is(Mode.GROUP_OFFSETS), FALLBACK);
        STARTUP.apply(options, start, options.get(FALLBACK), builder::setStartingOffsets);

        Mode stop = options.find(BOUNDED.mode).orElse(Mode.UNBOUNDED);
        BOUNDED.check(options, stop);
        options.allowOnlyIf(
                stop == Mode.UNBOUNDED || stop == Mode.SEALED, BOUNDED.is(Mode.UNBOUNDED) + " or 'sealed'", DISCOVERY);
        options.allowOnlyIf(stop != Mode.UNBOUNDED, "a '" + BOUNDED.mode.key() + "' that stops", SPLIT_BY_GROUP);
        if (stop != Mode.UNBOUNDED) {
            BOUNDED.apply(options, stop, ResetPolicy.FAIL, builder::setBounded);
        }
        return builder;
    }
}
