package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.xerial.snappy.Snappy;

/**
 * Reads snappy in both forms that Kafka's clients write: one raw block, or snappy-java's header and then blocks that
 * each follow their length. The library's stream would allocate on the word of those lengths.
 */
final class SnappyBlocks {
    private static final long MAGIC = 0x8253_4E41_5050_5900L;
    private static final int HEADER_BYTES = 16;

    private SnappyBlocks() {}

    /** Returns the content's length, or {@link Decompressor#NO_ROOM}. */
    static int decompress(ByteBuffer blocks, ByteBuffer out) {
        if (!isAtHeader(blocks)) {
            return inflate(blocks, blocks.limit(), out, 0);
        }
        int size = 0;
        while (blocks.hasRemaining()) {
            if (isAtHeader(blocks)) {
                blocks.position(blocks.position() + HEADER_BYTES);
                continue;
            }
            int blockBytes = blocks.remaining() < Integer.BYTES ? -1 : blocks.getInt();
            if (blockBytes < 0 || blockBytes > blocks.remaining()) {
                throw new MalformedException("its snappy blocks are cut off");
            }
            int plainBytes = inflate(blocks, blockBytes, out, size);
            if (plainBytes == Decompressor.NO_ROOM) {
                return plainBytes;
            }
            size += plainBytes;
            blocks.position(blocks.position() + blockBytes);
        }
        return size;
    }

    private static boolean isAtHeader(ByteBuffer blocks) {
        return blocks.remaining() >= HEADER_BYTES && blocks.getLong(blocks.position()) == MAGIC;
    }

    /** The library checks no bounds of its output, so the room is made sure of first. */
    private static int inflate(ByteBuffer blocks, int blockBytes, ByteBuffer out, int size) {
        int roomBytes = out.limit() - size;
        try {
            if (blocks.isDirect()) {
                ByteBuffer in = blocks.slice(blocks.position(), blockBytes);
                expectValid(Snappy.isValidCompressedBuffer(in));
                return Integer.compareUnsigned(Snappy.uncompressedLength(in), roomBytes) > 0
                        ? Decompressor.NO_ROOM
                        : Snappy.uncompress(in, out.slice(size, roomBytes));
            }
            byte[] in = blocks.array();
            int block = blocks.arrayOffset() + blocks.position();
            expectValid(Snappy.isValidCompressedBuffer(in, block, blockBytes));
            return Integer.compareUnsigned(Snappy.uncompressedLength(in, block, blockBytes), roomBytes) > 0
                    ? Decompressor.NO_ROOM
                    : Snappy.uncompress(in, block, blockBytes, out.array(), out.arrayOffset() + size);
        } catch (IOException e) {
            throw new MalformedException("a snappy block cannot be decompressed (" + e.getMessage() + ")");
        }
    }

    private static void expectValid(boolean valid) throws IOException {
        if (!valid) {
            throw new IOException("it is damaged");
        }
    }
}
