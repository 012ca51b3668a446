package io.braid.internal.flink.sink;

import io.braid.client.TransactionToken;
import java.io.IOException;
import java.util.UUID;
import org.apache.flink.core.io.SimpleVersionedSerializer;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.core.memory.DataOutputView;
import org.apache.flink.util.function.BiConsumerWithException;
import org.apache.flink.util.function.FunctionWithException;

/**
 * The stored forms of the sink's state. Numbers are big-endian, and text is as {@link java.io.DataOutput} writes it.
 *
 * <pre>
 * attempt  text prefix, i32 subtask, i32 parallelism, i128 id
 * token    text
 * </pre>
 *
 * @param <T> the state
 */
public final class SinkFormat<T> implements SimpleVersionedSerializer<T> {
    public static final SinkFormat<Attempt> ATTEMPT =
            new SinkFormat<>(SinkFormat::writeAttempt, SinkFormat::readAttempt);
    public static final SinkFormat<TransactionToken> TOKEN = new SinkFormat<>(
            (token, out) -> out.writeUTF(token.toString()), in -> TransactionToken.parse(in.readUTF()));

    private static final int VERSION = 1;

    private final BiConsumerWithException<T, DataOutputView, IOException> writer;
    private final FunctionWithException<DataInputView, T, IOException> reader;

    private SinkFormat(
            BiConsumerWithException<T, DataOutputView, IOException> writer,
            FunctionWithException<DataInputView, T, IOException> reader) {
        this.writer = writer;
        this.reader = reader;
    }

    @Override
    public int getVersion() {
        return VERSION;
    }

    @Override
    public byte[] serialize(T state) throws IOException {
        DataOutputSerializer out = new DataOutputSerializer(64);
        writer.accept(state, out);
        return out.getCopyOfBuffer();
    }

    @Override
    public T deserialize(int version, byte[] bytes) throws IOException {
        if (version != VERSION) {
            throw new IOException("The Braid sink's state has version " + version + ", but this connector reads"
                    + " version " + VERSION + ". Use the connector that wrote it, or a newer one.");
        }
        DataInputDeserializer in = new DataInputDeserializer(bytes);
        T state;
        try {
            state = reader.apply(in);
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException("The Braid sink's state is damaged: " + e, e);
        }
        if (in.available() > 0) {
            throw new IOException("The Braid sink's state is damaged: " + in.available() + " bytes are left over.");
        }
        return state;
    }

    private static void writeAttempt(Attempt attempt, DataOutputView out) throws IOException {
        out.writeUTF(attempt.ids().prefix());
        out.writeInt(attempt.subtask());
        out.writeInt(attempt.parallelism());
        out.writeLong(attempt.id().getMostSignificantBits());
        out.writeLong(attempt.id().getLeastSignificantBits());
    }

    private static Attempt readAttempt(DataInputView in) throws IOException {
        return new Attempt(
                new TransactionalIds(in.readUTF()), in.readInt(), in.readInt(), new UUID(in.readLong(), in.readLong()));
    }
}
