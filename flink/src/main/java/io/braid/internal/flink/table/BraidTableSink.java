package io.braid.internal.flink.table;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.format.EncodingFormat;
import org.apache.flink.table.connector.sink.DynamicTableSink;
import org.apache.flink.table.connector.sink.SinkV2Provider;
import org.apache.flink.table.connector.sink.abilities.SupportsWritingMetadata;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/** A table as the planner writes it. */
final class BraidTableSink implements DynamicTableSink, SupportsWritingMetadata {
    private final TableOptions options;
    private final RowLayout layout;
    private final @Nullable EncodingFormat<SerializationSchema<RowData>> keyFormat;
    private final EncodingFormat<SerializationSchema<RowData>> valueFormat;

    private List<String> metadataKeys = List.of();

    BraidTableSink(
            TableOptions options,
            RowLayout layout,
            @Nullable EncodingFormat<SerializationSchema<RowData>> keyFormat,
            EncodingFormat<SerializationSchema<RowData>> valueFormat) {
        this.options = options;
        this.layout = layout;
        this.keyFormat = keyFormat;
        this.valueFormat = valueFormat;
    }

    @Override
    public ChangelogMode getChangelogMode(ChangelogMode requested) {
        return valueFormat.getChangelogMode();
    }

    @Override
    public Map<String, DataType> listWritableMetadata() {
        return Metadata.writable();
    }

    @Override
    public void applyWritableMetadata(List<String> keys, DataType consumedType) {
        metadataKeys = List.copyOf(keys);
    }

    @Override
    public SinkRuntimeProvider getSinkRuntimeProvider(Context context) {
        Map<Metadata, Integer> metadata = new EnumMap<>(Metadata.class);
        metadataKeys.forEach(
                key -> metadata.put(Metadata.of(key), layout.physical().getFieldCount() + metadata.size()));
        check(metadata.keySet());
        RowEncoder encoder = new RowEncoder(
                keyFormat == null ? null : part(context, keyFormat, layout.keyType(), layout.keyColumns()),
                part(context, valueFormat, layout.valueType(), layout.valueColumns()),
                metadata,
                new Destinations(options),
                SinkOptions.isFixed(options) ? new FixedStreamlets(options) : null);
        return SinkV2Provider.of(
                SinkOptions.toBuilder(options).setRecordSerializer(encoder).build(),
                options.find(FactoryUtil.SINK_PARALLELISM).orElse(null));
    }

    @Override
    public DynamicTableSink copy() {
        BraidTableSink copy = new BraidTableSink(options, layout, keyFormat, valueFormat);
        copy.metadataKeys = metadataKeys;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return "Braid";
    }

    private RowEncoder.Part part(
            Context context, EncodingFormat<SerializationSchema<RowData>> format, DataType type, int[] columns) {
        return new RowEncoder.Part(format.createRuntimeEncoder(context, type), new Columns(layout.physical(), columns));
    }

    private void check(Set<Metadata> written) {
        if (options.onlyStream() == null && !written.contains(Metadata.STREAM)) {
            throw new ValidationException(
                    "To write to a table of several streams, name each row's in the metadata column 'stream'.");
        }
        if (written.contains(Metadata.HEADERS) && written.contains(Metadata.HEADER_LIST)) {
            throw new ValidationException("Only one of the metadata columns 'headers' and 'header-list' can be written."
                    + " Declare the other VIRTUAL.");
        }
        if (written.contains(Metadata.KEYS) && keyFormat != null) {
            throw new ValidationException(
                    "The 'key.format' makes the key, so declare the metadata column 'keys' VIRTUAL.");
        }
        SinkOptions.checkMetadata(options, written);
    }
}
