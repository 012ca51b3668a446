package io.braid.internal.flink.table;

import io.braid.client.StreamRecord;
import io.braid.flink.BraidDeserializationSchema;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;
import org.apache.flink.util.Collector;
import org.jspecify.annotations.Nullable;

/** Makes a row of each that a record's value holds, and adds the columns of its key and its metadata. */
final class RowDecoder implements BraidDeserializationSchema<RowData> {
    private static final long serialVersionUID = 1;

    /** A key or a value. */
    record Part(DeserializationSchema<RowData> format, Columns columns) implements Serializable {}

    private final @Nullable Part key;
    private final Part value;
    private final Map<Metadata, Integer> metadata;
    private final RowType rowType;
    private final TypeInformation<RowData> producedType;

    /** @param metadata each with its column */
    RowDecoder(
            @Nullable Part key,
            Part value,
            Map<Metadata, Integer> metadata,
            RowType rowType,
            TypeInformation<RowData> producedType) {
        this.key = key;
        this.value = value;
        this.metadata = metadata;
        this.rowType = rowType;
        this.producedType = producedType;
    }

    @Override
    public void open(DeserializationSchema.InitializationContext context) throws Exception {
        if (key != null) {
            key.format.open(context);
        }
        value.format.open(context);
    }

    @Override
    public void deserialize(StreamRecord record, Collector<RowData> out) throws IOException {
        // Rows are emitted only after the formats have returned: one that ignores errors would swallow the job's too.
        List<GenericRowData> rows = decode(
                value, record.value(), "value", record, kind -> new GenericRowData(kind, rowType.getFieldCount()));
        for (GenericRowData row : rows) {
            if (key != null
                    && record.key() != null
                    && decode(key, record.key(), "key", record, kind -> row).size() > 1) {
                throw new IOException("The key of the record at " + record.position() + " holds more than one row.");
            }
            metadata.forEach((part, column) -> row.setField(column, part.read(record)));
            checkNulls(row, record);
            out.collect(row);
        }
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
        return producedType;
    }

    private static List<GenericRowData> decode(
            Part part,
            byte @Nullable [] bytes,
            String name,
            StreamRecord record,
            Function<RowKind, GenericRowData> target)
            throws IOException {
        List<GenericRowData> rows = new ArrayList<>(1);
        try {
            part.format.deserialize(bytes, new Collector<>() {
                @Override
                public void collect(RowData decoded) {
                    GenericRowData row = target.apply(decoded.getRowKind());
                    part.columns.scatter(decoded, row);
                    rows.add(row);
                }

                @Override
                public void close() {}
            });
        } catch (IOException | RuntimeException e) {
            throw new IOException(
                    "The " + name + " of the record at " + record.position() + " is not in the table's format.", e);
        }
        return rows;
    }

    /** The planner trusts NOT NULL, and would fail later without naming the record, or read a zero. */
    private void checkNulls(GenericRowData row, StreamRecord record) throws IOException {
        for (int column = 0; column < row.getArity(); column++) {
            if (row.isNullAt(column) && !rowType.getTypeAt(column).isNullable()) {
                throw new IOException("The record at " + record.position() + " has nothing for the column '"
                        + rowType.getFieldNames().get(column) + "', which is NOT NULL.");
            }
        }
    }
}
