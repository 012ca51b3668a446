package io.braid.internal.flink.table;

import io.braid.client.OutgoingRecord;
import io.braid.flink.BraidSerializationSchema;
import java.io.Serializable;
import java.util.Map;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;
import org.jspecify.annotations.Nullable;

/** Makes a record of each row. Without a column for it, a record's timestamp is the time of sending. */
final class RowEncoder implements BraidSerializationSchema<RowData> {
    private static final long serialVersionUID = 1;

    /** A key or a value. */
    record Part(SerializationSchema<RowData> format, Columns columns) implements Serializable {
        byte @Nullable [] encode(RowData row, RowKind kind) {
            return format.serialize(columns.gather(row, kind));
        }
    }

    private final @Nullable Part key;
    private final Part value;
    private final Map<Metadata, Integer> metadata;
    private final Destinations destinations;
    private final @Nullable FixedStreamlets fixed;

    /** @param metadata each with its column */
    RowEncoder(
            @Nullable Part key,
            Part value,
            Map<Metadata, Integer> metadata,
            Destinations destinations,
            @Nullable FixedStreamlets fixed) {
        this.key = key;
        this.value = value;
        this.metadata = metadata;
        this.destinations = destinations;
        this.fixed = fixed;
    }

    @Override
    public void open(SerializationSchema.InitializationContext context) throws Exception {
        if (key != null) {
            key.format.open(context);
        }
        value.format.open(context);
        if (fixed != null) {
            fixed.open(context);
        }
    }

    @Override
    public String stream(RowData row) {
        Integer column = metadata.get(Metadata.STREAM);
        return destinations.choose(
                column == null || row.isNullAt(column)
                        ? null
                        : row.getString(column).toString());
    }

    @Override
    public OutgoingRecord serialize(RowData row, @Nullable Long timestamp) {
        OutgoingRecord record = OutgoingRecord.of(value.encode(row, row.getRowKind()));
        byte[] keyBytes = key == null ? null : key.encode(row, RowKind.INSERT);
        if (keyBytes != null) {
            record = record.withKey(keyBytes);
        }
        for (Map.Entry<Metadata, Integer> part : metadata.entrySet()) {
            if (part.getKey() != Metadata.STREAM && !row.isNullAt(part.getValue())) {
                record = part.getKey().write(record, row, part.getValue());
            }
        }
        return fixed == null ? record : record.withStreamlet(fixed.of(stream(row)));
    }
}
