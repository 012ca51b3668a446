package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.Invariants;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Compresses and decompresses a batch's records into a reused array. It belongs to one thread. */
final class Compression {
    private final Scratch input = new Scratch();
    private final Scratch output = new Scratch();
    private @Nullable ZstdFrames zstd;

    /** Returns the result's length in {@link #output}, or -1 when it might be too large for an entry. */
    int compress(Codec codec, ByteBuf buffer, int index, int length) {
        Invariants.check(codec == Codec.LZ4 || codec == Codec.ZSTD, "only LZ4 and zstd are written");
        byte[] bytes = input.load(buffer, index, length);
        return codec == Codec.LZ4 ? Lz4Frames.compress(bytes, length, output) : zstd().compress(bytes, length, output);
    }

    /** Returns the result's length in {@link #output}. Throws {@link MalformedException}. */
    int decompress(Codec codec, ByteBuf buffer, int index, int length) {
        byte[] bytes = input.load(buffer, index, length);
        return switch (codec) {
            case GZIP -> GzipStreams.decompress(bytes, length, output);
            case SNAPPY -> SnappyBlocks.decompress(bytes, length, output);
            case LZ4 -> Lz4Frames.decompress(bytes, length, output);
            default -> zstd().decompress(bytes, length, output);
        };
    }

    /** Valid until the next call of another method. */
    byte[] output() {
        return output.bytes();
    }

    void shrink() {
        input.shrink();
        output.shrink();
    }

    private ZstdFrames zstd() {
        if (zstd == null) {
            zstd = new ZstdFrames();
        }
        return zstd;
    }
}
