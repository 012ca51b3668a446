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
        try (InputStream in = new Members(new ByteArrayInputStream(input, 0, length))) {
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

    /** The library reads on from an empty member by calling itself, and enough of those would use up the stack. */
    private static final class Members extends GZIPInputStream {
        private static final int MAX_EMPTY_IN_A_ROW = 16;

        private int depth;

        Members(InputStream in) throws IOException {
            super(in, INPUT_BUFFER_BYTES);
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            if (++depth > MAX_EMPTY_IN_A_ROW) {
                throw new IOException("it has too many empty members");
            }
            int count = super.read(bytes, offset, length);
            depth--;
            return count;
        }
    }
}
