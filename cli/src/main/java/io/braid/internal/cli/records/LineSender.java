package io.braid.internal.cli.records;

import io.braid.client.StreamWriter;
import java.nio.ByteBuffer;

/** Appends each line as a record, split into key and value where there is a separator, with no allocation per line. */
final class LineSender {
    private final StreamWriter writer;
    private final byte[] separator;
    private final RecordLimit limit;
    private ByteBuffer key = ByteBuffer.allocate(0);

    /** @param separator empty when lines carry no keys */
    LineSender(StreamWriter writer, byte[] separator, RecordLimit limit) {
        this.writer = writer;
        this.separator = separator;
        this.limit = limit;
    }

    void send(ByteBuffer line) {
        int split = separator.length == 0 ? -1 : findSeparator(line);
        limit.check(line.remaining() - (split < 0 ? 0 : separator.length));
        if (split < 0) {
            writer.append(null, line);
            return;
        }
        if (key.capacity() != line.capacity()) {
            // The reader has moved to a larger buffer.
            key = line.duplicate();
        }
        key.limit(split).position(line.position());
        writer.append(key, line.position(split + separator.length));
    }

    private int findSeparator(ByteBuffer line) {
        for (int start = line.position(); start + separator.length <= line.limit(); start++) {
            int matched = 0;
            while (matched < separator.length && line.get(start + matched) == separator[matched]) {
                matched++;
            }
            if (matched == separator.length) {
                return start;
            }
        }
        return -1;
    }
}
