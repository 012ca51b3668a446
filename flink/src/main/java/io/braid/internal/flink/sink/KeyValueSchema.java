package io.braid.internal.flink.sink;

import io.braid.client.OutgoingRecord;
import io.braid.flink.BraidSerializationSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.util.function.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * A schema made of Flink's own.
 *
 * @param <T> the elements
 */
public final class KeyValueSchema<T> implements BraidSerializationSchema<T> {
    private static final long serialVersionUID = 1;

    private final SerializableFunction<? super T, String> streams;
    private final @Nullable SerializationSchema<? super T> keys;
    private final SerializationSchema<? super T> values;

    public KeyValueSchema(
            SerializableFunction<? super T, String> streams,
            @Nullable SerializationSchema<? super T> keys,
            SerializationSchema<? super T> values) {
        this.streams = streams;
        this.keys = keys;
        this.values = values;
    }

    @Override
    public void open(SerializationSchema.InitializationContext context) throws Exception {
        if (keys != null) {
            keys.open(context);
        }
        values.open(context);
    }

    @Override
    public String stream(T element) {
        return streams.apply(element);
    }

    @Override
    public OutgoingRecord serialize(T element, @Nullable Long timestamp) {
        OutgoingRecord record = OutgoingRecord.of(values.serialize(element));
        byte[] key = keys == null ? null : keys.serialize(element);
        if (key != null) {
            record = record.withKey(key);
        }
        return timestamp == null || timestamp < 0 ? record : record.withTimestamp(timestamp);
    }
}
