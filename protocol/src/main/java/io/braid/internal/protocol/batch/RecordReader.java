package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A reusable cursor over the records of a chunk, in the layout of {@link RecordWriter}. It belongs to one thread,
 * checks no checksum, and throws {@link MalformedException} on bytes that are not the records that the header
 * announces.
 */
public final class RecordReader implements AutoCloseable {
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final Decompressor decompressor;
    private ByteBuf records = Unpooled.EMPTY_BUFFER;

    // Parsing goes through a view, which is cheaper by the byte. Its indexes lie below those of records by the shift.
    private ByteBuffer view = NOTHING;
    private int shift;

    /** Of a whole array, so that the next chunk in it needs no view of its own. */
    private ByteBuffer arrayView = NOTHING;

    private int position;
    private int end;
    private int recordEnd;

    private long baseOffset;
    private long baseTimestamp;
    private boolean appendTime;
    private int recordsLeft;

    private int offsetDelta;
    private long timestamp;
    private int key;
    private int keyLength;
    private int value;
    private int valueLength;
    private int firstHeader;
    private int headerCount;
    private int headerBytes;

    /** For a client, whose users may keep a view for too long: on the heap that cannot reach freed memory. */
    public RecordReader() {
        this(false);
    }

    private RecordReader(boolean offHeap) {
        decompressor = new Decompressor(offHeap);
    }

    /**
     * For a core, which must close it after each chunk. A few kilobytes can decompress to {@link Entry#MAX_BYTES} on
     * every core at once, which no heap is sized for, so this one puts large records in direct memory.
     */
    public static RecordReader offHeap() {
        return new RecordReader(true);
    }

    /** Moves before the first record of a chunk. The caller keeps {@code buffer} alive while it reads. */
    public void wrap(ByteBuf buffer, int chunk) {
        wrap(buffer, chunk, false);
    }

    /** @param borrow whether to use the buffer's own view, which is valid only until its next use by anyone else */
    @SuppressWarnings({"ByteBufferBackingArray", "ReferenceEquality"}) // arrayView wraps a whole array.
    void wrap(ByteBuf buffer, int chunk, boolean borrow) {
        // Records that were decompressed must be garbage before the next ones are.
        ByteBuffer lastArray = records == buffer ? arrayView : NOTHING;
        close();
        int availableBytes = buffer.capacity() - chunk;
        expect(availableBytes >= Chunk.MIN_BYTES && Entry.length(buffer, chunk) <= availableBytes, "it is cut off");
        int chunkBytes = Entry.length(buffer, chunk);
        int batch = Chunk.batch(buffer, chunk);
        int first = batch + Batch.HEADER_BYTES;
        expect(chunkBytes >= first - chunk && chunkBytes <= Entry.MAX_BYTES, "its header states an impossible length");
        expect(buffer.getByte(batch + Batch.MAGIC) == Batch.VERSION, "its batch is not of version 2");
        expect(Batch.recordCount(buffer, batch) >= 0, "its record count is negative");
        int length = chunk + chunkBytes - first;
        Codec codec = Codec.of(Batch.attributes(buffer, batch));
        if (codec == Codec.NONE) {
            records = buffer;
        } else {
            records = Unpooled.wrappedBuffer(decompressor.decompress(codec, buffer, first, length));
            first = 0;
            length = records.readableBytes();
        }
        if (records.hasArray()) {
            arrayView = lastArray.array() == records.array() ? lastArray : ByteBuffer.wrap(records.array());
            view = arrayView;
            recordEnd = records.arrayOffset() + first;
        } else {
            view = borrow && records.nioBufferCount() == 1
                    ? records.internalNioBuffer(first, length)
                    : records.nioBuffer(first, length);
            recordEnd = view.position();
        }
        shift = first - recordEnd;
        end = recordEnd + length;
        baseOffset = Batch.baseOffset(buffer, batch);
        appendTime = (Batch.attributes(buffer, batch) & Batch.APPEND_TIME) != 0;
        baseTimestamp = buffer.getLong(batch + (appendTime ? Batch.MAX_TIMESTAMP : Batch.BASE_TIMESTAMP));
        recordsLeft = Batch.recordCount(buffer, batch);
    }

    /** Moves to the next record, or returns false after the last. */
    public boolean next() {
        if (recordsLeft == 0) {
            expect(recordEnd == end, "it has bytes after the last record that its header counts");
            return false;
        }
        expect(recordEnd < end, "it has fewer records than its header counts");
        recordsLeft--;
        position = recordEnd;
        recordEnd = end;
        int length = readLength(1);
        recordEnd = position + length;
        position++;
        timestamp = baseTimestamp + readVarlong();
        offsetDelta = readVarint();
        keyLength = readLength(-1);
        key = skip(keyLength);
        valueLength = readLength(-1);
        value = skip(valueLength);
        headerCount = readLength(0);
        firstHeader = position;
        headerBytes = 0;
        for (int i = 0; i < headerCount; i++) {
            int nameLength = readLength(0);
            skip(nameLength);
            int headerValueLength = readLength(-1);
            skip(headerValueLength);
            headerBytes += nameLength + Math.max(headerValueLength, 0);
        }
        expect(position == recordEnd, "a record is longer than its fields");
        return true;
    }

    public long offset() {
        return baseOffset + offsetDelta;
    }

    public long timestamp() {
        return appendTime ? baseTimestamp : timestamp;
    }

    /** The buffer that the indexes refer to. It is valid until the next {@link #wrap}, and not to be released. */
    public ByteBuf records() {
        return records;
    }

    public int keyIndex() {
        return key + shift;
    }

    /** -1 for null. */
    public int keyLength() {
        return keyLength;
    }

    public int valueIndex() {
        return value + shift;
    }

    /** -1 for null. */
    public int valueLength() {
        return valueLength;
    }

    public int headerCount() {
        return headerCount;
    }

    /** Copies of the record's headers, the reserved ones included. */
    public List<RecordHeader> headers() {
        if (headerCount == 0) {
            return List.of();
        }
        List<RecordHeader> headers = new ArrayList<>(headerCount);
        position = firstHeader;
        for (int i = 0; i < headerCount; i++) {
            String name = new String(readBytes(readLength(0)), StandardCharsets.UTF_8);
            int length = readLength(-1);
            headers.add(new RecordHeader(name, length < 0 ? null : readBytes(length)));
        }
        return headers;
    }

    /** Shows the name and value of each header in place, until the visitor returns false. */
    public void visitHeaders(BiPredicate<ByteBuffer, @Nullable ByteBuffer> visitor) {
        position = firstHeader;
        for (int i = 0; i < headerCount; i++) {
            ByteBuffer name = readSlice(readLength(0));
            int length = readLength(-1);
            if (!visitor.test(name, length < 0 ? null : readSlice(length))) {
                return;
            }
        }
    }

    /** Lets go of the chunk, and frees what a large one was decompressed to. The reader can wrap another afterwards. */
    @Override
    public void close() {
        records = Unpooled.EMPTY_BUFFER;
        view = NOTHING;
        arrayView = NOTHING;
        recordsLeft = 0;
        headerCount = 0;
        recordEnd = end;
        decompressor.release();
    }

    int offsetDelta() {
        return offsetDelta;
    }

    /** The bytes of the record's key, value, and headers' names and values. */
    int fieldBytes() {
        return Math.max(keyLength, 0) + Math.max(valueLength, 0) + headerBytes;
    }

    /** The part of {@link #fieldBytes} that only frames extra keys and the version, and so is not the user's. */
    int framingBytes() {
        int bytes = 0;
        position = firstHeader;
        for (int i = 0; i < headerCount; i++) {
            ByteBuffer name = readSlice(readLength(0));
            int length = readLength(-1);
            skip(length);
            bytes += ReservedHeaders.framingBytes(name, length);
        }
        return bytes;
    }

    private byte[] readBytes(int length) {
        byte[] bytes = new byte[length];
        view.get(skip(length), bytes);
        return bytes;
    }

    private ByteBuffer readSlice(int length) {
        return view.slice(skip(length), length);
    }

    private int skip(int length) {
        int start = position;
        position += Math.max(length, 0);
        return start;
    }

    private int readLength(int lowest) {
        int length = readVarint();
        expect(length >= lowest && length <= recordEnd - position, "a record states an impossible length");
        return length;
    }

    /** Nearly every number has one or two bytes, and those are read without a loop. */
    private int readVarint() {
        int start = position;
        int zigzag = nextByte();
        if (zigzag < 0) {
            zigzag = (zigzag & 0x7F) | (nextByte() << 7);
            if (zigzag < 0) {
                position = start;
                long number = readVarlong();
                expect(number == (int) number && position - start <= 5, "a record holds an overlong number");
                return (int) number;
            }
        }
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    private long readVarlong() {
        long zigzag = nextByte();
        if (zigzag < 0) {
            zigzag &= 0x7F;
            long next;
            int bits = 7;
            do {
                next = nextByte();
                expect(bits < 63 || next == 0 || next == 1, "a record holds an overlong number");
                zigzag |= (next & 0x7F) << bits;
                bits += 7;
            } while (next < 0);
        }
        return (zigzag >>> 1) ^ -(zigzag & 1);
    }

    private byte nextByte() {
        expect(position < recordEnd, "a record is cut off");
        return view.get(position++);
    }

    private static void expect(boolean holds, String otherwise) {
        if (!holds) {
            throw new MalformedException(otherwise);
        }
    }
}
