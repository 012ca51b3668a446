package io.braid.internal.client.producer;

import io.braid.client.Header;
import io.braid.client.OutgoingRecord;
import io.braid.internal.client.Arguments;
import io.braid.internal.protocol.batch.RecordHeader;
import io.braid.internal.protocol.batch.ReservedHeaders;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A record's headers, further keys and version, as the headers that carry them.
 *
 * @param bytes what they count towards the record limit
 */
record Extras(List<RecordHeader> headers, long bytes) {
    static final Extras NONE = new Extras(List.of(), 0);

    /** The framing of headers is not counted as the record's, so their number bounds it. */
    private static final int MAX_HEADERS = 10_000;

    /** Copies the arrays, as the record may have to wait for its stream's lookup. */
    static Extras of(OutgoingRecord record) {
        List<byte[]> keys = record.keys();
        if (keys.size() <= 1 && record.headers().isEmpty() && record.version().isEmpty()) {
            return NONE;
        }
        Arguments.inRange(
                "A record's keys and headers",
                (long) keys.size() + record.headers().size(),
                0,
                MAX_HEADERS);
        List<RecordHeader> headers = new ArrayList<>();
        long bytes = 0;
        for (Header header : record.headers()) {
            if (ReservedHeaders.isReserved(header.name())) {
                throw new IllegalArgumentException("The header '" + header.name() + "' needs another name: those that"
                        + " start with '" + ReservedHeaders.PREFIX + "' are reserved.");
            }
            byte[] value = header.value();
            headers.add(new RecordHeader(header.name(), value == null ? null : value.clone()));
            bytes += header.name().getBytes(StandardCharsets.UTF_8).length;
            bytes += value == null ? 0 : value.length;
        }
        for (int i = 1; i < keys.size(); i++) {
            headers.add(ReservedHeaders.extraKey(keys.get(i).clone()));
            bytes += keys.get(i).length;
        }
        record.version().ifPresent(version -> headers.add(ReservedHeaders.version(version)));
        return new Extras(headers, bytes);
    }

    /** The size of a record that has these extras. */
    long recordBytes(@Nullable ByteBuffer key, @Nullable ByteBuffer value) {
        return bytes + (key == null ? 0 : key.remaining()) + (value == null ? 0 : value.remaining());
    }
}
