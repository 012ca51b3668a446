package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBufInputStream;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;

/** Reads gzip. */
final class GzipStreams {
    private static final int BUFFER_BYTES = 8 << 10;

    private GzipStreams() {}

    /** Returns the content's length, or {@link Decompressor#NO_ROOM}. */
    static int decompress(ByteBuffer in, ByteBuffer out) {
        try (InputStream plain = new Members(new ByteBufInputStream(Unpooled.wrappedBuffer(in)))) {
            byte[] piece = new byte[BUFFER_BYTES];
            int size = 0;
            for (int count = plain.read(piece); count >= 0; count = plain.read(piece)) {
                if (count > out.limit() - size) {
                    return Decompressor.NO_ROOM;
                }
                out.put(size, piece, 0, count);
                size += count;
            }
            return size;
        } catch (IOException e) {
            throw new MalformedException("its gzip stream cannot be decompressed (" + e.getMessage() + ")");
        }
    }

    /** The library reads on from an empty member by calling itself, and enough of those would use up the stack. */
    private static final class Members extends GZIPInputStream {
        private static final int MAX_EMPTY_IN_A_ROW = 16;

        private int depth;

        Members(InputStream in) throws IOException {
            super(in, BUFFER_BYTES);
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
