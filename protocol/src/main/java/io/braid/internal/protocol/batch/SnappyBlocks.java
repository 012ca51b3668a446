package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.entry.Entry;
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

    /** Returns the content's length in {@code output}. */
    static int decompress(byte[] input, int length, Scratch output) {
        ByteBuffer blocks = ByteBuffer.wrap(input, 0, length);
        if (!isAtHeader(blocks)) {
            return inflate(input, 0, length, output, 0);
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
            size += inflate(input, blocks.position(), blockBytes, output, size);
            blocks.position(blocks.position() + blockBytes);
        }
        return size;
    }

    private static boolean isAtHeader(ByteBuffer blocks) {
        return blocks.remaining() >= HEADER_BYTES && blocks.getLong(blocks.position()) == MAGIC;
    }

    /** The library checks no bounds of its output, so the room is made sure of first. */
    private static int inflate(byte[] input, int block, int blockBytes, Scratch output, int size) {
        try {
            if (!Snappy.isValidCompressedBuffer(input, block, blockBytes)) {
                throw new IOException("it is damaged");
            }
            long plainBytes = Integer.toUnsignedLong(Snappy.uncompressedLength(input, block, blockBytes));
            if (size + plainBytes > Entry.MAX_BYTES) {
                throw Scratch.overflow();
            }
            return Snappy.uncompress(input, block, blockBytes, output.reserve(size + plainBytes), size);
        } catch (IOException e) {
            throw new MalformedException("a snappy block cannot be decompressed (" + e.getMessage() + ")");
        }
    }
}
