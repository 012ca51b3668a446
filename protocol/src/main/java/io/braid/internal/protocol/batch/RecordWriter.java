package io.braid.internal.protocol.batch;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes records in place. A varint is zigzag-encoded, with seven bits to a byte and the lowest first.
 *
 * <pre>
 * varint   length of the rest
 * int8     attributes, 0
 * varlong  timestamp delta
 * varint   offset delta
 * varint   key length, or -1; the key
 * varint   value length, or -1; the value
 * varint   header count; for each: varint name length; the name in UTF-8; varint value length, or -1; the value
 * </pre>
 */
public final class RecordWriter {
    private RecordWriter() {}

    /** How many bytes {@link #write} adds. A length of -1 stands for null. */
    public static int sizeOf(
            int offsetDelta, long timestampDelta, int keyLength, int valueLength, List<RecordHeader> headers) {
        int bodyBytes = bodyBytes(offsetDelta, timestampDelta, keyLength, valueLength, headers);
        return fieldBytes(bodyBytes);
    }

    /**
     * Puts a record at {@code start}, and returns where it ends. The remaining bytes of {@code key} and {@code value}
     * are read by absolute index, so other threads may read those buffers meanwhile.
     */
    public static int write(
            byte[] out,
            int start,
            int offsetDelta,
            long timestampDelta,
            @Nullable ByteBuffer key,
            @Nullable ByteBuffer value,
            List<RecordHeader> headers) {
        int keyLength = key == null ? -1 : key.remaining();
        int valueLength = value == null ? -1 : value.remaining();
        int index = putVarint(out, start, bodyBytes(offsetDelta, timestampDelta, keyLength, valueLength, headers));
        out[index] = 0;
        index = putVarint(out, index + 1, timestampDelta);
        index = putVarint(out, index, offsetDelta);
        index = putField(out, index, key, keyLength);
        index = putField(out, index, value, valueLength);
        index = putVarint(out, index, headers.size());
        return headers.isEmpty() ? index : putHeaders(out, index, headers);
    }

    private static int bodyBytes(
            int offsetDelta, long timestampDelta, int keyLength, int valueLength, List<RecordHeader> headers) {
        return 1
                + varintBytes(timestampDelta)
                + varintBytes(offsetDelta)
                + fieldBytes(keyLength)
                + fieldBytes(valueLength)
                + (headers.isEmpty() ? 1 : headerBytes(headers));
    }

    private static int headerBytes(List<RecordHeader> headers) {
        int bytes = varintBytes(headers.size());
        for (RecordHeader header : headers) {
            byte[] value = header.value();
            bytes += fieldBytes(header.name().getBytes(StandardCharsets.UTF_8).length);
            bytes += fieldBytes(value == null ? -1 : value.length);
        }
        return bytes;
    }

    private static int putHeaders(byte[] out, int start, List<RecordHeader> headers) {
        int index = start;
        for (RecordHeader header : headers) {
            index = putArray(out, index, header.name().getBytes(StandardCharsets.UTF_8));
            index = putArray(out, index, header.value());
        }
        return index;
    }

    private static int putArray(byte[] out, int index, byte @Nullable [] bytes) {
        return bytes == null ? putVarint(out, index, -1) : putField(out, index, ByteBuffer.wrap(bytes), bytes.length);
    }

    private static int putField(byte[] out, int index, @Nullable ByteBuffer field, int length) {
        int start = putVarint(out, index, length);
        if (field == null) {
            return start;
        }
        field.get(field.position(), out, start, length);
        return start + length;
    }

    private static int putVarint(byte[] out, int start, long value) {
        int index = start;
        long rest = zigzag(value);
        while ((rest & ~0x7FL) != 0) {
            out[index++] = (byte) (rest | 0x80);
            rest >>>= 7;
        }
        out[index] = (byte) rest;
        return index + 1;
    }

    private static int fieldBytes(int length) {
        return varintBytes(length) + Math.max(length, 0);
    }

    private static int varintBytes(long value) {
        int bits = Long.SIZE - Long.numberOfLeadingZeros(zigzag(value) | 1);
        // Equals bits / 7, rounded up, for 1 to 64 bits.
        return (bits * 9 + 64) >>> 6;
    }

    private static long zigzag(long value) {
        return (value << 1) ^ (value >> 63);
    }
}
