package io.braid.internal.flink;

import java.io.IOException;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.util.function.BiConsumerWithException;
import org.apache.flink.util.function.FunctionWithException;

/**
 * Stores one kind of state in checkpoints, and refuses bytes that are damaged or of another version.
 *
 * @param owner whose state it is, for messages
 * @param reader may throw an {@link IllegalArgumentException} for values that cannot be
 * @param <T> the state
 */
public record VersionedFormat<T>(
        String owner,
        BiConsumerWithException<T, DataOutputView, IOException> writer,
        FunctionWithException<DataInputView, T, IOException> reader)
        implements SimpleVersionedSerializer<T> {
    private static final int VERSION = 1;

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(T state) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(96);
        writer.accept(state, out);
        return out.getCopyOfBuffer();
    }

    @Override
    public T deserialize(int version, byte[] bytes) throws IOException {
        String subject = "The Braid " + owner + "'s state";
        if (version != VERSION) {
            throw new IOException(subject + " has version " + version + ", but this connector reads version " + VERSION
                    + ". Use the connector that wrote it, or a newer one.");
        }
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        T state;
        try {
            state = reader.apply(in);
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException(subject + " is damaged: " + e, e);
        }
        if (in.available() > 0) {
            throw new IOException(subject + " is damaged: " + in.available() + " bytes are left over.");
        }
        return state;
    }
}
