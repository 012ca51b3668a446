package io.braid.internal.protocol.batch;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;

/** The headers that carry what a Kafka record has no field for: the keys after the first, and the version. */
public final class ReservedHeaders {
    public static final String PREFIX = "braid.";

    /** One header for each key after the first, in order. */
    public static final String KEY = PREFIX + "key";

    /** A big-endian int64. */
    public static final String VERSION = PREFIX + "version";

    private static final ByteBuffer ENCODED_PREFIX = StandardCharsets.UTF_8.encode(PREFIX);
    private static final ByteBuffer ENCODED_KEY = StandardCharsets.UTF_8.encode(KEY);
    private static final ByteBuffer ENCODED_VERSION = StandardCharsets.UTF_8.encode(VERSION);

    private ReservedHeaders() {}

    public static boolean isReserved(String name) {
        return name.startsWith(PREFIX);
    }

    public static boolean isReserved(ByteBuffer name) {
        int mismatch = name.mismatch(ENCODED_PREFIX);
        return mismatch < 0 || mismatch == ENCODED_PREFIX.remaining();
    }

    public static RecordHeader extraKey(byte[] key) {
        return new RecordHeader(KEY, key);
    }

    public static RecordHeader version(long version) {
        return new RecordHeader(
                VERSION, ByteBuffer.allocate(Long.BYTES).putLong(version).array());
    }

    /** The keys after the first. */
    public static List<byte[]> extraKeysOf(List<RecordHeader> headers) {
        List<byte[]> keys = new ArrayList<>();
        for (RecordHeader header : headers) {
            if (header.name().equals(KEY) && header.value() != null) {
                keys.add(header.value());
            }
        }
        return keys;
    }

    /** Empty when no header holds a well-formed version. */
    public static OptionalLong versionOf(List<RecordHeader> headers) {
        for (RecordHeader header : headers) {
            byte[] value = header.value();
            if (header.name().equals(VERSION) && value != null && value.length == Long.BYTES) {
                return OptionalLong.of(ByteBuffer.wrap(value).getLong());
            }
        }
        return OptionalLong.empty();
    }

    /** The headers that are not reserved, in order. */
    public static List<RecordHeader> userHeadersOf(List<RecordHeader> headers) {
        return headers.stream().filter(header -> !isReserved(header.name())).toList();
    }

    /** How much of a header's name and value is not the user's. */
    static int framingBytes(ByteBuffer name, int valueLength) {
        if (name.equals(ENCODED_KEY)) {
            return name.remaining();
        }
        return name.equals(ENCODED_VERSION) && valueLength == Long.BYTES ? name.remaining() + valueLength : 0;
    }
}
