package io.braid.internal.flink.table;

import static org.apache.flink.configuration.ConfigOptions.key;

import io.braid.client.Compression;
import io.braid.client.StreamConfig;
import io.braid.flink.BraidSink;
import io.braid.flink.BraidSinkBuilder;
import io.braid.internal.flink.sink.SinkSettings;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;

/** The options for writing a table. What is not set keeps the default of {@link BraidSinkBuilder}. */
final class SinkOptions {
    private static final ConfigOption<String> PARTITIONER =
            key("sink.partitioner").stringType().defaultValue("default");
    private static final ConfigOption<DeliveryGuarantee> GUARANTEE =
            key("sink.delivery-guarantee").enumType(DeliveryGuarantee.class).noDefaultValue();
    private static final ConfigOption<String> ID_PREFIX =
            key("sink.transactional-id-prefix").stringType().noDefaultValue();
    private static final ConfigOption<Duration> TRANSACTION_TIMEOUT =
            key("sink.transaction-timeout").durationType().noDefaultValue();
    private static final ConfigOption<Compression> COMPRESSION =
            key("sink.compression").enumType(Compression.class).noDefaultValue();
    private static final ConfigOption<MemorySize> CHUNK_SIZE =
            key("sink.chunk-size").memoryType().noDefaultValue();
    private static final ConfigOption<Duration> LINGER =
            key("sink.linger").durationType().noDefaultValue();
    private static final ConfigOption<MemorySize> BUFFER_SIZE =
            key("sink.buffer-size").memoryType().noDefaultValue();
    static final ConfigOption<Duration> DELIVERY_TIMEOUT =
            key("sink.delivery-timeout").durationType().defaultValue(SinkSettings.DEFAULT_DELIVERY_TIMEOUT);
    private static final ConfigOption<Boolean> CREATE_MISSING =
            key("sink.create-missing-streams").booleanType().defaultValue(false);

    static final List<ConfigOption<?>> TUNING =
            List.of(TRANSACTION_TIMEOUT, COMPRESSION, CHUNK_SIZE, LINGER, BUFFER_SIZE, DELIVERY_TIMEOUT);
    static final List<ConfigOption<?>> OTHER =
            List.of(PARTITIONER, GUARANTEE, ID_PREFIX, CREATE_MISSING, FactoryUtil.SINK_PARALLELISM);

    private SinkOptions() {}

    /** A builder that lacks only its serializer. */
    static BraidSinkBuilder<RowData> toBuilder(TableOptions options) {
        boolean exactlyOnce = options.find(GUARANTEE).orElse(null) == DeliveryGuarantee.EXACTLY_ONCE;
        String condition = "'" + GUARANTEE.key() + "' = 'exactly-once'";
        options.requireExactlyIf(exactlyOnce, condition, ID_PREFIX);
        options.allowOnlyIf(exactlyOnce, condition, TRANSACTION_TIMEOUT);
        options.apply(PARTITIONER, name -> checkPartitioner(name, options));

        BraidSinkBuilder<RowData> builder = BraidSink.builder();
        options.apply(TableOptions.SERVERS, builder::setServers);
        builder.setSecurity(SecurityOptions.toSecurity(options));
        options.apply(GUARANTEE, builder::setDeliveryGuarantee);
        options.apply(ID_PREFIX, builder::setTransactionalIdPrefix);
        options.apply(TRANSACTION_TIMEOUT, builder::setTransactionTimeout);
        options.apply(COMPRESSION, builder::setCompression);
        options.apply(CHUNK_SIZE, size -> builder.setChunkBytes((int) Math.min(size.getBytes(), Integer.MAX_VALUE)));
        options.apply(LINGER, builder::setLinger);
        options.apply(BUFFER_SIZE, size -> builder.setBufferBytes(size.getBytes()));
        options.apply(DELIVERY_TIMEOUT, builder::setDeliveryTimeout);
        if (options.get(CREATE_MISSING)) {
            builder.setCreateMissingStreams(StreamConfig.defaults());
        }
        return builder;
    }

    static boolean isFixed(TableOptions options) {
        return options.get(PARTITIONER).equals("fixed");
    }

    /** Refuses columns whose values would overrule the partitioner that was asked for. */
    static void checkMetadata(TableOptions options, Set<Metadata> written) {
        String name = options.get(PARTITIONER);
        if ((written.contains(Metadata.STREAMLET) && !name.equals("default"))
                || (written.contains(Metadata.KEYS) && name.equals("round-robin"))) {
            throw new ValidationException("A metadata column chooses the streamlet, so '" + PARTITIONER.key()
                    + "' cannot be '" + name + "'. Declare the column VIRTUAL, or leave the option out.");
        }
    }

    private static void checkPartitioner(String name, TableOptions options) {
        switch (name) {
            case "default" -> {}
            case "round-robin" -> {
                // It is what the producer does with records that have no key.
                if (options.has(TableOptions.KEY_FIELDS)) {
                    throw new IllegalArgumentException("'round-robin' is for tables without 'key.fields'.");
                }
            }
            case "fixed" -> {
                if (!options.has(TableOptions.STREAM) || options.get(CREATE_MISSING)) {
                    throw new IllegalArgumentException("'fixed' needs streams that are named in 'stream' and exist.");
                }
            }
            default ->
                throw new IllegalArgumentException("It is 'default', 'fixed' or 'round-robin', not '" + name
                        + "'. For a rule of your own, write the metadata column 'streamlet'.");
        }
    }
}
