package io.braid.internal.backup;

import io.braid.internal.protocol.entry.Entry;
import io.netty.buffer.ByteBuf;
import java.io.IOException;

/** Reads ranges of files into buffers. */
final class Ranges {
    private Ranges() {}

    /** Appends {@code length} bytes to {@code out}, or fewer where the file ends. */
    static ByteBuf read(DiskFile file, long position, int length, ByteBuf out) throws IOException {
        int start = out.ensureWritable(length).writerIndex();
        return out.writerIndex(start + file.read(position, out.nioBuffer(start, length)));
    }

    /**
     * Appends a replica's bytes from {@code position} on to {@code out}: {@code maxBytes} of them, or as many as the
     * entry there claims to have if that is more. Nothing is verified.
     */
    static ByteBuf readEntries(DiskFile file, int position, int maxBytes, ByteBuf out) throws IOException {
        long start = (long) FileHeader.BYTES + position;
        long availableBytes = Math.max(0, file.size() - start);
        int entry = out.writerIndex();
        read(file, start, (int) Math.min(Math.max(maxBytes, Entry.HEADER_BYTES), availableBytes), out);
        int readBytes = out.writerIndex() - entry;
        if (readBytes >= Entry.HEADER_BYTES) {
            int length = Entry.length(out, entry);
            if (length > readBytes && length <= Math.min(availableBytes, Entry.MAX_BYTES)) {
                read(file, start + readBytes, length - readBytes, out);
            }
        }
        return out;
    }
}
