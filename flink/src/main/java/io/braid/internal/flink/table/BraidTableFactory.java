package io.braid.internal.flink.table;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.format.Format;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.factories.DeserializationFormatFactory;
import org.apache.flink.table.factories.DynamicTableSinkFactory;
import org.apache.flink.table.factories.DynamicTableSourceFactory;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.factories.SerializationFormatFactory;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** What Flink finds for {@code 'connector' = 'braid'}. It checks a table's options, and asks the cluster nothing. */
public final class BraidTableFactory implements DynamicTableSourceFactory, DynamicTableSinkFactory {
    @Override
    public String factoryIdentifier() {
        return "braid";
    }

    @Override
    public Set<ConfigOption<?>> requiredOptions() {
        return Set.of(TableOptions.SERVERS);
    }

    @Override
    public Set<ConfigOption<?>> optionalOptions() {
        return Stream.of(
                        TableOptions.OPTIONAL,
                        SecurityOptions.ALL,
                        ScanOptions.ALL,
                        SinkOptions.TUNING,
                        SinkOptions.OTHER)
                .flatMap(List::stream)
                .collect(Collectors.toSet());
    }

    /** Those that a catalog may change under a compiled plan, as they touch neither its shape nor its state. */
    @Override
    public Set<ConfigOption<?>> forwardOptions() {
        Set<ConfigOption<?>> options = new HashSet<>(SinkOptions.TUNING);
        options.addAll(
                List.of(TableOptions.SERVERS, ScanOptions.DISCOVERY, ScanOptions.BUFFER_SIZE, ScanOptions.TIMEOUT));
        options.addAll(SecurityOptions.ALL);
        return options;
    }

    @Override
    public DynamicTableSource createDynamicTableSource(Context context) {
        FactoryUtil.TableFactoryHelper helper = helper(context);
        TableOptions options = new TableOptions(helper.getOptions());
        var key = helper.discoverOptionalDecodingFormat(DeserializationFormatFactory.class, TableOptions.KEY_FORMAT)
                .orElse(null);
        var value = helper.discoverDecodingFormat(DeserializationFormatFactory.class, valueFormat(options));
        RowLayout layout = check(context, helper, key, value);
        ScanOptions.toBuilder(options);
        if (context.getCatalogTable().getResolvedSchema().getWatermarkSpecs().isEmpty()) {
            for (ConfigOption<?> option : ScanOptions.WATERMARKS) {
                options.allowOnlyIf(false, "a WATERMARK in the table's schema", option);
            }
        }
        return new BraidTableSource(
                context.getObjectIdentifier().asSummaryString(),
                options,
                layout,
                key,
                value,
                context.getPhysicalRowDataType());
    }

    @Override
    public DynamicTableSink createDynamicTableSink(Context context) {
        FactoryUtil.TableFactoryHelper helper = helper(context);
        TableOptions options = new TableOptions(helper.getOptions());
        var key = helper.discoverOptionalEncodingFormat(SerializationFormatFactory.class, TableOptions.KEY_FORMAT)
                .orElse(null);
        var value = helper.discoverEncodingFormat(SerializationFormatFactory.class, valueFormat(options));
        RowLayout layout = check(context, helper, key, value);
        SinkOptions.toBuilder(options);
        return new BraidTableSink(options, layout, key, value);
    }

    private FactoryUtil.TableFactoryHelper helper(Context context) {
        TableOptions.refuseForeign(context.getCatalogTable().getOptions().keySet());
        return FactoryUtil.createTableFactoryHelper(this, context);
    }

    private static ConfigOption<String> valueFormat(TableOptions options) {
        options.requireOneOf(FactoryUtil.FORMAT, TableOptions.VALUE_FORMAT);
        return options.has(FactoryUtil.FORMAT) ? FactoryUtil.FORMAT : TableOptions.VALUE_FORMAT;
    }

    /** Must follow the discovery of the formats, which tells the helper of their options. */
    private static RowLayout check(
            Context context, FactoryUtil.TableFactoryHelper helper, @Nullable Format key, Format value) {
        helper.validate();
        TableOptions options = new TableOptions(helper.getOptions());
        options.requireOneOf(TableOptions.STREAM, TableOptions.STREAM_PATTERN);
        if (options.find(TableOptions.STREAM).filter(List::isEmpty).isPresent()) {
            throw new ValidationException("The option 'stream' is wrong. It names no stream.");
        }
        if (key != null && !isInsertOnly(key)) {
            throw new ValidationException("'" + options.get(TableOptions.KEY_FORMAT)
                    + "' is a format for changes, so it cannot be the 'key.format'.");
        }
        if (context.getPrimaryKeyIndexes().length > 0 && isInsertOnly(value)) {
            throw new ValidationException("A stream keeps every row, so the table can have a PRIMARY KEY only with a"
                    + " format for changes, such as debezium-json. To give records a key, use 'key.fields'.");
        }
        return RowLayout.of(options, context.getPhysicalRowDataType());
    }

    private static boolean isInsertOnly(Format format) {
        return format.getChangelogMode().containsOnly(RowKind.INSERT);
    }
}
