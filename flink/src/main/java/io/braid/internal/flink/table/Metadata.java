package io.braid.internal.flink.table;

import io.braid.client.Header;
import io.braid.client.OutgoingRecord;
import io.braid.client.StreamRecord;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.ArrayData;
import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericMapData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.MapData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.types.DataType;
import org.jspecify.annotations.Nullable;

/** The parts of a record that metadata columns can have, and their conversion to and from Flink's internal types. */
enum Metadata {
    STREAM("stream", DataTypes.STRING().notNull(), true),
    STREAMLET("streamlet", DataTypes.INT().notNull(), true),
    LANE("lane", DataTypes.INT().notNull(), false),
    OFFSET("offset", DataTypes.BIGINT().notNull(), false),
    TIMESTAMP("timestamp", DataTypes.TIMESTAMP_LTZ(3).notNull(), true),
    VERSION("version", DataTypes.BIGINT(), true),
    KEYS("keys", DataTypes.ARRAY(DataTypes.BYTES()).notNull(), true),
    HEADERS("headers", DataTypes.MAP(DataTypes.STRING(), DataTypes.BYTES()).notNull(), true),
    HEADER_LIST(
            "header-list",
            DataTypes.ARRAY(DataTypes.ROW(
                            DataTypes.FIELD("key", DataTypes.STRING()), DataTypes.FIELD("value", DataTypes.BYTES())))
                    .notNull(),
            true);

    private final String key;

    @SuppressWarnings("ImmutableEnumChecker") // A DataType is immutable, but is not marked so.
    private final DataType type;

    private final boolean writable;

    Metadata(String key, DataType type, boolean writable) {
        this.key = key;
        this.type = type;
        this.writable = writable;
    }

    static Metadata of(String key) {
        return Stream.of(values())
                .filter(each -> each.key.equals(key))
                .findAny()
                .orElseThrow();
    }

    static Map<String, DataType> readable() {
        Map<String, DataType> types = new LinkedHashMap<>();
        Stream.of(values()).forEach(each -> types.put(each.key, each.type));
        return types;
    }

    /** All may be null, which leaves that part of the record as it would be without the column. */
    static Map<String, DataType> writable() {
        Map<String, DataType> types = new LinkedHashMap<>();
        Stream.of(values()).filter(each -> each.writable).forEach(each -> types.put(each.key, each.type.nullable()));
        return types;
    }

    @Nullable
    Object read(StreamRecord record) {
        return switch (this) {
            case STREAM -> StringData.fromString(record.stream());
            case STREAMLET -> record.position().streamlet();
            case LANE -> record.position().lane();
            case OFFSET -> record.offset();
            case TIMESTAMP -> TimestampData.fromEpochMillis(record.timestamp());
            case VERSION -> record.version().isPresent() ? record.version().getAsLong() : null;
            case KEYS -> new GenericArrayData(record.keys().toArray(byte[][]::new));
            case HEADERS -> {
                Map<StringData, byte @Nullable []> headers = new HashMap<>();
                record.headers().forEach(header -> headers.put(StringData.fromString(header.name()), header.value()));
                yield new GenericMapData(headers);
            }
            case HEADER_LIST ->
                new GenericArrayData(record.headers().stream()
                        .map(header -> GenericRowData.of(StringData.fromString(header.name()), header.value()))
                        .toArray(RowData[]::new));
        };
    }

    /** The record with the column's value, which is not null, as this part. */
    OutgoingRecord write(OutgoingRecord record, RowData row, int column) {
        return switch (this) {
            case STREAMLET -> record.withStreamlet(row.getInt(column));
            case TIMESTAMP -> record.withTimestamp(row.getTimestamp(column, 3).getMillisecond());
            case VERSION -> record.withVersion(row.getLong(column));
            case KEYS -> {
                ArrayData keys = row.getArray(column);
                yield record.withKeys(each(keys, keys::getBinary));
            }
            case HEADERS -> {
                MapData map = row.getMap(column);
                ArrayData names = map.keyArray();
                ArrayData values = map.valueArray();
                yield record.withHeaders(each(
                        names,
                        i -> Header.of(
                                names.getString(i).toString(), values.isNullAt(i) ? null : values.getBinary(i))));
            }
            case HEADER_LIST -> {
                ArrayData headers = row.getArray(column);
                yield record.withHeaders(each(headers, i -> header(headers.getRow(i, 2))));
            }
            case STREAM, LANE, OFFSET -> throw new IllegalStateException("A record to send has no " + key + ".");
        };
    }

    private Header header(RowData pair) {
        if (pair.isNullAt(0)) {
            throw nullKey();
        }
        return Header.of(pair.getString(0).toString(), pair.isNullAt(1) ? null : pair.getBinary(1));
    }

    private <T> List<T> each(ArrayData array, IntFunction<T> element) {
        List<T> elements = new ArrayList<>(array.size());
        for (int i = 0; i < array.size(); i++) {
            if (array.isNullAt(i)) {
                throw nullKey();
            }
            elements.add(element.apply(i));
        }
        return elements;
    }

    private IllegalArgumentException nullKey() {
        return new IllegalArgumentException("A row's metadata '" + key + "' has a key that is NULL.");
    }
}
