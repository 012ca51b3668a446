package io.braid.flink;

import io.braid.client.OutgoingRecord;
import java.io.Serializable;
import org.apache.flink.api.common.serialization.SerializationSchema;
import org.jspecify.annotations.Nullable;

/**
 * Turns each element into a record, and names its stream. What it throws fails the job.
 *
 * @param <T> the elements
 */
public interface BraidSerializationSchema<T> extends Serializable {
    /** For records that have a value, perhaps a key, and their element's timestamp. */
    static <T> BraidSerializationSchemaBuilder<T> builder() {
        return new BraidSerializationSchemaBuilder<>();
    }

    /** Is called once in each subtask, before the first element. */
    default void open(SerializationSchema.InitializationContext context) throws Exception {}

    /** The stream that the element's record goes to. */
    String stream(T element);

    /** {@code timestamp} is the element's in Flink, in epoch milliseconds, or null when it has none. */
    OutgoingRecord serialize(T element, @Nullable Long timestamp);
}
