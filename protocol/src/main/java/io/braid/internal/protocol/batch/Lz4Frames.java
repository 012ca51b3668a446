package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.wire.MalformedException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;
import net.jpountz.xxhash.XXHash32;
import net.jpountz.xxhash.XXHashFactory;

/**
 * One LZ4 frame of independent blocks, which is what Kafka reads and writes. The library's own frame streams allocate
 * their block buffers anew for each frame, so only its block functions are used.
 */
final class Lz4Frames {
    private static final LZ4Compressor COMPRESSOR = LZ4Factory.fastestInstance().fastCompressor();
    private static final LZ4SafeDecompressor DECOMPRESSOR =
            LZ4Factory.fastestInstance().safeDecompressor();
    private static final XXHash32 HASH = XXHashFactory.fastestInstance().hash32();

    private static final int MAGIC = 0x184D2204;
    private static final int VERSION_1_INDEPENDENT = 0x60;
    private static final int BLOCK_CHECKSUMS = 0x10;
    private static final int CONTENT_SIZE = 0x08;
    private static final int CONTENT_CHECKSUM = 0x04;
    private static final int BLOCKS_OF_64_KIB = 0x40;
    private static final int BLOCK_BYTES = 64 << 10;
    private static final int STORED = Integer.MIN_VALUE;

    private Lz4Frames() {}

    /** Returns the frame's length in {@code output}, or -1 when it might not fit. */
    static int compress(byte[] input, int length, Scratch output) {
        long boundBytes = 11 + (length / BLOCK_BYTES + 1) * 20L + COMPRESSOR.maxCompressedLength(length);
        byte[] bytes = output.reserve(boundBytes);
        if (bytes.length < boundBytes) {
            return -1;
        }
        ByteBuffer frame = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        frame.putInt(MAGIC).put((byte) VERSION_1_INDEPENDENT).put((byte) BLOCKS_OF_64_KIB);
        frame.put(descriptorChecksum(frame));
        for (int from = 0; from < length; from += BLOCK_BYTES) {
            int plainBytes = Math.min(BLOCK_BYTES, length - from);
            int block = frame.position() + Integer.BYTES;
            int blockBytes = COMPRESSOR.compress(input, from, plainBytes, bytes, block);
            if (blockBytes < plainBytes) {
                frame.putInt(blockBytes).position(block + blockBytes);
            } else {
                frame.putInt(plainBytes | STORED).put(input, from, plainBytes);
            }
        }
        return frame.putInt(0).position();
    }

    /** Returns the content's length, or {@link Decompressor#NO_ROOM}. */
    static int decompress(ByteBuffer frame, ByteBuffer out) {
        frame.order(ByteOrder.LITTLE_ENDIAN);
        expect(frame.limit() >= 11 && frame.getInt() == MAGIC, "does not start as one");
        int flags = frame.get();
        int blockCode = frame.get();
        expect(
                (flags & ~(BLOCK_CHECKSUMS | CONTENT_SIZE | CONTENT_CHECKSUM)) == VERSION_1_INDEPENDENT,
                "has linked blocks, a dictionary or an unknown version");
        expect((blockCode & ~0x30) == BLOCKS_OF_64_KIB, "states an unknown block size");
        int maxBlockBytes = 1 << (8 + 2 * (blockCode >> 4));
        boolean sized = (flags & CONTENT_SIZE) != 0;
        long statedBytes = sized ? need(frame, Long.BYTES).getLong() : 0;
        expect(descriptorChecksum(frame) == need(frame, 1).get(), "has a damaged descriptor");

        int size = 0;
        for (int header = nextInt(frame); header != 0; header = nextInt(frame)) {
            int blockBytes = header & ~STORED;
            expect(blockBytes <= maxBlockBytes, "has an oversized block");
            int block = need(frame, blockBytes).position();
            int plainBytes = inflate(frame, block, header, out, size, maxBlockBytes);
            if (plainBytes == Decompressor.NO_ROOM) {
                return plainBytes;
            }
            size += plainBytes;
            frame.position(block + blockBytes);
            expect(
                    (flags & BLOCK_CHECKSUMS) == 0 || nextInt(frame) == HASH.hash(frame, block, blockBytes, 0),
                    "has a damaged block");
        }
        expect((flags & CONTENT_CHECKSUM) == 0 || nextInt(frame) == HASH.hash(out, 0, size, 0), "has damaged content");
        expect(!frame.hasRemaining() && (!sized || statedBytes == size), "has another length than it states");
        return size;
    }

    private static int inflate(ByteBuffer frame, int block, int header, ByteBuffer out, int size, int maxBlockBytes) {
        int blockBytes = header & ~STORED;
        boolean stored = header != blockBytes;
        // No byte of a block stands for more than 255.
        int boundBytes = stored ? blockBytes : Math.min(maxBlockBytes, 255 * blockBytes);
        int roomBytes = Math.min(boundBytes, out.limit() - size);
        if (stored) {
            if (roomBytes < blockBytes) {
                return Decompressor.NO_ROOM;
            }
            out.put(size, frame, block, blockBytes);
            return blockBytes;
        }
        try {
            return DECOMPRESSOR.decompress(frame, block, blockBytes, out, size, roomBytes);
        } catch (LZ4Exception e) {
            expect(roomBytes < boundBytes, "has a block that cannot be decompressed");
            return Decompressor.NO_ROOM;
        }
    }

    /** Of the bytes between the magic and the frame's position. */
    private static byte descriptorChecksum(ByteBuffer frame) {
        return (byte) (HASH.hash(frame, Integer.BYTES, frame.position() - Integer.BYTES, 0) >> 8);
    }

    private static int nextInt(ByteBuffer frame) {
        return need(frame, Integer.BYTES).getInt();
    }

    private static ByteBuffer need(ByteBuffer frame, int bytes) {
        expect(frame.remaining() >= bytes, "is cut off");
        return frame;
    }

    private static void expect(boolean holds, String otherwise) {
        if (!holds) {
            throw new MalformedException("its LZ4 frame " + otherwise);
        }
    }
}
