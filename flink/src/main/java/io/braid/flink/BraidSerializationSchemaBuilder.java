package io.braid.flink;

import static java.util.Objects.requireNonNull;

import io.braid.internal.client.Arguments;
import io.braid.internal.flink.sink.KeyValueSchema;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.apache.flink.util.function.SerializableFunction;
import org.jspecify.annotations.Nullable;

/**
 * Makes a {@link BraidSerializationSchema} from parts. It needs a stream and a schema for values. A record gets its
 * element's timestamp, or the time of sending where that is missing or negative.
 *
 * @param <T> the elements
 */
public final class BraidSerializationSchemaBuilder<T> {
    private @Nullable SerializableFunction<? super T, String> streams;
    private @Nullable SerializationSchema<? super T> keys;
    private @Nullable SerializationSchema<? super T> values;

    BraidSerializationSchemaBuilder() {}

    public BraidSerializationSchemaBuilder<T> setStream(String name) {
        Arguments.streamName(name);
        return setStreamSelector(element -> name);
    }

    /** Chooses the stream of each element. */
    public BraidSerializationSchemaBuilder<T> setStreamSelector(SerializableFunction<? super T, String> selector) {
        if (streams != null) {
            throw new IllegalArgumentException("The serializer has its stream already. Give one name or one selector.");
        }
        streams = requireNonNull(selector, "selector");
        return this;
    }

    /** Without it, or where it returns null, a record has no key and goes to any streamlet. */
    public BraidSerializationSchemaBuilder<T> setKeySerializationSchema(SerializationSchema<? super T> schema) {
        keys = requireNonNull(schema, "schema");
        return this;
    }

    /** Where it returns null, a record has no value. */
    public BraidSerializationSchemaBuilder<T> setValueSerializationSchema(SerializationSchema<? super T> schema) {
        values = requireNonNull(schema, "schema");
        return this;
    }

    public BraidSerializationSchema<T> build() {
        if (streams == null) {
            throw new IllegalArgumentException("The serializer needs a stream. Call setStream or setStreamSelector.");
        }
        if (values == null) {
            throw new IllegalArgumentException("The serializer needs values. Call setValueSerializationSchema.");
        }
        return new KeyValueSchema<>(streams, keys, values);
    }
}
