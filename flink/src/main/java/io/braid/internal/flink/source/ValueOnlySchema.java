package io.braid.internal.flink.source;

import io.braid.client.StreamRecord;
import io.braid.flink.BraidDeserializationSchema;
import java.io.IOException;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.util.Collector;

/**
 * Deserializes only a record's value, which may be null.
 *
 * @param <T> the elements
 */
public record ValueOnlySchema<T>(DeserializationSchema<T> values) implements BraidDeserializationSchema<T> {
    @Override
    public void open(DeserializationSchema.InitializationContext context) throws Exception {
        values.open(context);
    }

    @Override
    public void deserialize(StreamRecord record, Collector<T> out) throws IOException {
        values.deserialize(record.value(), out);
    }

    @Override
    public TypeInformation<T> getProducedType() {
        return values.getProducedType();
    }
}
