package io.braid.internal.cli.records;

import io.braid.client.Header;
import io.braid.client.OutgoingRecord;
import io.braid.internal.protocol.Units;
import io.netty.buffer.ByteBufUtil;
import org.jspecify.annotations.Nullable;

/**
 * A stream's record limit, checked before a line is sent. A producer that has not yet looked the stream up would refuse
 * the record later, when its line is no longer known and later lines have gone out.
 */
record RecordLimit(int maxBytes) {
    void check(long recordBytes) {
        if (recordBytes > maxBytes) {
            throw exceeded();
        }
    }

    void check(OutgoingRecord record) {
        long bytes = length(record.value());
        for (byte[] key : record.keys()) {
            bytes += key.length;
        }
        for (Header header : record.headers()) {
            bytes += ByteBufUtil.utf8Bytes(header.name()) + length(header.value());
        }
        check(bytes);
    }

    IllegalArgumentException exceeded() {
        return new IllegalArgumentException("It is over the stream's record limit of " + Units.formatBytes(maxBytes)
                + ". Split it, or use a stream with a larger --max-record-size.");
    }

    private static long length(byte @Nullable [] bytes) {
        return bytes == null ? 0 : bytes.length;
    }
}
