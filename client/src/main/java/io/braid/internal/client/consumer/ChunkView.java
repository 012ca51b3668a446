package io.braid.internal.client.consumer;

import static java.util.Objects.requireNonNull;

import io.braid.client.RecordView;
import io.braid.client.StreamLane;
import io.braid.client.StreamRecord;
import io.braid.internal.protocol.batch.RecordReader;
import io.braid.internal.protocol.batch.ReservedHeaders;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import java.nio.ByteBuffer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** Shows users the record that a reader is at. */
public final class ChunkView implements RecordView {
    private final RecordReader reader;
    private @Nullable StreamLane lane;
    /** The buffer that the two windows lie on: one for a whole delivery, unless its chunks are compressed. */
    private @Nullable ByteBuf records;

    private @Nullable ByteBuffer keyWindow;
    private @Nullable ByteBuffer valueWindow;

    ChunkView(RecordReader reader) {
        this.reader = reader;
    }

    /** Moves before the first record of a chunk of {@code chunkLane}. */
    @SuppressWarnings("ReferenceEquality") // ByteBuf.equals compares contents.
    void open(StreamLane chunkLane, ByteBuf chunks, int chunk) {
        lane = chunkLane;
        if (records != chunks) {
            // Records that were decompressed must be garbage before the next ones are.
            close();
        }
        reader.wrap(chunks, chunk);
        if (records != reader.records()) {
            close();
            records = reader.records();
        }
    }

    /** The buffer is about to be released, and its object may come back from the pool with other bytes. */
    void close() {
        records = null;
        keyWindow = null;
        valueWindow = null;
    }

    @Override
    public String stream() {
        return requireNonNull(lane).stream();
    }

    @Override
    public int streamlet() {
        return requireNonNull(lane).streamlet();
    }

    @Override
    public int lane() {
        return requireNonNull(lane).lane();
    }

    @Override
    public long offset() {
        return reader.offset();
    }

    @Override
    public long timestamp() {
        return reader.timestamp();
    }

    @Override
    public @Nullable ByteBuffer key() {
        if (reader.keyLength() < 0) {
            return null;
        }
        keyWindow = slide(keyWindow, reader.keyIndex(), reader.keyLength());
        return keyWindow;
    }

    @Override
    public @Nullable ByteBuffer value() {
        if (reader.valueLength() < 0) {
            return null;
        }
        valueWindow = slide(valueWindow, reader.valueIndex(), reader.valueLength());
        return valueWindow;
    }

    @Override
    public StreamRecord toRecord() {
        return new CopiedRecord(
                requireNonNull(lane).at(offset()),
                timestamp(),
                copy(reader.keyIndex(), reader.keyLength()),
                copy(reader.valueIndex(), reader.valueLength()),
                reader.headers());
    }

    /** Shows the name and value of each of the user's headers in place, until the visitor returns false. */
    public void visitHeaders(BiPredicate<ByteBuffer, @Nullable ByteBuffer> visitor) {
        reader.visitHeaders((name, value) -> ReservedHeaders.isReserved(name) || visitor.test(name, value));
    }

    private ByteBuffer slide(@Nullable ByteBuffer window, int index, int length) {
        ByteBuffer whole = window != null
                ? window
                : reader.records()
                        .nioBuffer(0, reader.records().capacity())
                        .slice()
                        .asReadOnlyBuffer();
        return whole.limit(index + length).position(index);
    }

    private byte @Nullable [] copy(int index, int length) {
        return length < 0 ? null : ByteBufUtil.getBytes(reader.records(), index, length);
    }
}
