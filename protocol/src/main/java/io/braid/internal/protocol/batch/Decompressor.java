package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Decompresses a batch's records: the usual ones into a reused array, and large ones into memory of their own. It
 * belongs to one thread.
 *
 * <p>Few frames state their content's size, so a codec is tried again with more room until that fits. Its input and its
 * output start at 0, and are both direct or both in arrays.
 */
final class Decompressor {
    /** What a codec returns in place of the content's length when its output is too small. */
    static final int NO_ROOM = -1;

    private static final int GROWTH = 3;
    private static final int LEAST_BYTES = 1 << 10;

    private final boolean offHeap;
    private final Scratch input = new Scratch();
    private final Scratch output = new Scratch();
    private @Nullable ZstdFrames zstd;
    private @Nullable ByteBuf held;

    /** @param offHeap whether large results go to direct memory */
    Decompressor(boolean offHeap) {
        this.offHeap = offHeap;
    }

    /** The result is valid until the next call of either method. Throws {@link MalformedException}. */
    ByteBuffer decompress(Codec codec, ByteBuf buffer, int index, int length) {
        release();
        if (length <= Scratch.KEPT_BYTES) {
            ByteBuffer plain = small(codec, ByteBuffer.wrap(input.load(buffer, index, length), 0, length));
            if (plain != null) {
                return plain;
            }
        }
        if (buffer.nioBufferCount() == 1 && (offHeap ? buffer.isDirect() : buffer.hasArray())) {
            return large(codec, buffer.nioBuffer(index, length).slice());
        }
        ByteBuf copy = allocate(length);
        try {
            return large(
                    codec,
                    copy.setBytes(0, buffer, index, length).nioBuffer(0, length).slice());
        } finally {
            copy.release();
        }
    }

    /** Lets go of the last result if it was large. */
    void release() {
        if (held != null) {
            held.release();
            held = null;
        }
    }

    private @Nullable ByteBuffer small(Codec codec, ByteBuffer in) {
        for (int wantedBytes = GROWTH * in.limit() + LEAST_BYTES; ; ) {
            ByteBuffer out = ByteBuffer.wrap(output.reserve(Math.min(wantedBytes, Scratch.KEPT_BYTES)));
            int size = attempt(codec, in, out);
            if (size != NO_ROOM) {
                return out.limit(size);
            }
            if (out.capacity() == Scratch.KEPT_BYTES) {
                return null;
            }
            wantedBytes = GROWTH * out.capacity();
        }
    }

    private ByteBuffer large(Codec codec, ByteBuffer in) {
        for (long wantedBytes = 2L * Math.max(in.limit(), Scratch.KEPT_BYTES); ; wantedBytes *= GROWTH) {
            int roomBytes = (int) Math.min(wantedBytes, Entry.MAX_BYTES);
            held = allocate(roomBytes);
            ByteBuffer out = held.nioBuffer(0, roomBytes).slice();
            int size = attempt(codec, in, out);
            if (size != NO_ROOM) {
                return out.limit(size);
            }
            release();
            if (roomBytes == Entry.MAX_BYTES) {
                throw new MalformedException("its records decompress to more than " + Units.formatBytes(roomBytes));
            }
        }
    }

    /** A codec leaves the position and the limit of {@code out} alone. */
    private int attempt(Codec codec, ByteBuffer in, ByteBuffer out) {
        in.rewind();
        return switch (codec) {
            case GZIP -> GzipStreams.decompress(in, out);
            case SNAPPY -> SnappyBlocks.decompress(in, out);
            case LZ4 -> Lz4Frames.decompress(in, out);
            default -> zstd().decompress(in, out);
        };
    }

    private ByteBuf allocate(int bytes) {
        return offHeap ? ByteBufAllocator.DEFAULT.directBuffer(bytes, bytes) : Unpooled.wrappedBuffer(new byte[bytes]);
    }

    private ZstdFrames zstd() {
        if (zstd == null) {
            zstd = new ZstdFrames();
        }
        return zstd;
    }
}
