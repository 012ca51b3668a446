package io.braid.flink;

import io.braid.client.StreamRecord;
import java.io.IOException;
import java.io.Serializable;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.util.Collector;

/**
 * Turns each record, with its position, keys, headers and timestamp, into any number of elements.
 *
 * @param <T> the elements
 */
public interface BraidDeserializationSchema<T> extends Serializable, ResultTypeQueryable<T> {
    /** Is called once in each subtask, before the first record. */
    default void open(DeserializationSchema.InitializationContext context) throws Exception {}

    /** Each element gets the record's timestamp. What this throws fails the job. */
    void deserialize(StreamRecord record, Collector<T> out) throws IOException;
}
