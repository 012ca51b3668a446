package io.braid.internal.flink.table;

import io.braid.flink.BraidSource;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSource;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.format.DecodingFormat;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.abilities.SupportsReadingMetadata;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.factories.FactoryUtil;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;
import org.jspecify.annotations.Nullable;

/** A table as the planner reads it. */
final class BraidTableSource implements ScanTableSource, SupportsReadingMetadata, SupportsWatermarkPushDown {
    private static final String FORMAT_METADATA = "value.";

    private final String name;
    private final TableOptions options;
    private final RowLayout layout;
    private final @Nullable DecodingFormat<DeserializationSchema<RowData>> keyFormat;
    private final DecodingFormat<DeserializationSchema<RowData>> valueFormat;

    private List<String> metadataKeys = List.of();
    private DataType producedType;
    private WatermarkStrategy<RowData> watermarks = WatermarkStrategy.noWatermarks();

    BraidTableSource(
            String name,
            TableOptions options,
            RowLayout layout,
            @Nullable DecodingFormat<DeserializationSchema<RowData>> keyFormat,
            DecodingFormat<DeserializationSchema<RowData>> valueFormat,
            DataType producedType) {
        this.name = name;
        this.options = options;
        this.layout = layout;
        this.keyFormat = keyFormat;
        this.valueFormat = valueFormat;
        this.producedType = producedType;
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return valueFormat.getChangelogMode();
    }

    @Override
    public Map<String, DataType> listReadableMetadata() {
        Map<String, DataType> types = Metadata.readable();
        valueFormat.listReadableMetadata().forEach((key, type) -> types.put(FORMAT_METADATA + key, type));
        return types;
    }

    @Override
    public void applyReadableMetadata(List<String> keys, DataType type) {
        metadataKeys = List.copyOf(keys);
        producedType = type;
    }

    @Override
    public void applyWatermark(WatermarkStrategy<RowData> strategy) {
        watermarks = strategy;
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        BraidSource<RowData> source =
                ScanOptions.toBuilder(options).setDeserializer(decoder(context)).build();
        return new DataStreamScanProvider() {
            @Override
            public DataStream<RowData> produceDataStream(ProviderContext provider, StreamExecutionEnvironment env) {
                DataStreamSource<RowData> rows = env.fromSource(source, watermarks, name);
                provider.generateUid("braid").ifPresent(rows::uid);
                return rows;
            }

            @Override
            public boolean isBounded() {
                return source.getBoundedness() == Boundedness.BOUNDED;
            }

            @Override
            public Optional<Integer> getParallelism() {
                return options.find(FactoryUtil.SOURCE_PARALLELISM);
            }
        };
    }

    @Override
    public DynamicTableSource copy() {
        BraidTableSource copy = new BraidTableSource(name, options, layout, keyFormat, valueFormat, producedType);
        copy.metadataKeys = metadataKeys;
        copy.watermarks = watermarks;
        return copy;
    }

    @Override
    public String asSummaryString() {
        return "Braid";
    }

    private RowDecoder decoder(ScanContext context) {
        // A format puts its own metadata after its physical fields.
        IntStream.Builder valueColumns = IntStream.builder();
        IntStream.of(layout.valueColumns()).forEach(valueColumns);
        List<String> formatKeys = new ArrayList<>();
        Map<Metadata, Integer> metadata = new EnumMap<>(Metadata.class);
        int column = layout.physical().getFieldCount();
        for (String key : metadataKeys) {
            if (key.startsWith(FORMAT_METADATA)) {
                formatKeys.add(key.substring(FORMAT_METADATA.length()));
                valueColumns.add(column++);
            } else {
                metadata.put(Metadata.of(key), column++);
            }
        }
        // Copies of this source share the format, so it is told only now, just before it makes its decoder.
        if (!valueFormat.listReadableMetadata().isEmpty()) {
            valueFormat.applyReadableMetadata(formatKeys);
        }
        RowType row = (RowType) producedType.getLogicalType();
        RowDecoder.Part value = new RowDecoder.Part(
                valueFormat.createRuntimeDecoder(context, layout.valueType()),
                new Columns(row, valueColumns.build().toArray()));
        RowDecoder.Part key = keyFormat == null || layout.valueHasAllColumns()
                ? null
                : new RowDecoder.Part(
                        keyFormat.createRuntimeDecoder(context, layout.keyType()),
                        new Columns(row, layout.keyColumns()));
        return new RowDecoder(key, value, metadata, row, context.createTypeInformation(producedType));
    }
}
