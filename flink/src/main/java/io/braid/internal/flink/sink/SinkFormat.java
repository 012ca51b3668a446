package io.braid.internal.flink.sink;

import io.braid.client.TransactionToken;
import io.braid.internal.flink.VersionedFormat;
import java.io.IOException;
import java.util.UUID;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/**
 * The stored forms of the sink's state. Numbers are big-endian, and text is as {@link java.io.DataOutput} writes it.
 *
 * <pre>
 * attempt  text prefix, i32 subtask, i32 parallelism, i128 id
 * token    text
 * </pre>
 */
public final class SinkFormat {
    public static final VersionedFormat<Attempt> ATTEMPT =
            new VersionedFormat<>("sink", SinkFormat::writeAttempt, SinkFormat::readAttempt);
    public static final VersionedFormat<TransactionToken> TOKEN = new VersionedFormat<>(
            "sink", (token, out) -> out.writeUTF(token.toString()), in -> TransactionToken.parse(in.readUTF()));

    private SinkFormat() {}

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
