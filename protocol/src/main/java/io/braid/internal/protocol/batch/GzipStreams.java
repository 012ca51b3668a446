package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.wire.MalformedException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;

/** Reads gzip. */
final class GzipStreams {
    private static final int INPUT_BUFFER_BYTES = 8 << 10;

    private GzipStreams() {}

    /** Returns the content's length in {@code output}. */
    static int decompress(byte[] input, int length, Scratch output) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(input, 0, length), INPUT_BUFFER_BYTES)) {
            int size = 0;
            for (byte[] bytes = output.reserve(4L * length); ; bytes = output.reserve(2L * size)) {
                size += in.readNBytes(bytes, size, bytes.length - size);
                if (size < bytes.length) {
                    return size;
                }
                if (size == Entry.MAX_BYTES) {
                    throw Scratch.overflow();
                }
            }
        } catch (IOException e) {
            throw new MalformedException("its gzip stream cannot be decompressed (" + e.getMessage() + ")");
        }
    }
}
