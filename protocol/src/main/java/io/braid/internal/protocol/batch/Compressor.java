package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.Invariants;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Compresses a batch's records into a reused array. It belongs to one thread. */
final class Compressor {
    private final Scratch input = new Scratch();
    private final Scratch output = new Scratch();
    private @Nullable ZstdFrames zstd;

    /** Returns the result's length in {@link #output}, or -1 when it might be too large for an entry. */
    int compress(Codec codec, ByteBuf buffer, int index, int length) {
        Invariants.check(codec == Codec.LZ4 || codec == Codec.ZSTD, "only LZ4 and zstd are written");
        byte[] bytes = input.load(buffer, index, length);
        if (codec == Codec.LZ4) {
            return Lz4Frames.compress(bytes, length, output);
        }
        if (zstd == null) {
            zstd = new ZstdFrames();
        }
        return zstd.compress(bytes, length, output);
    }

    /** Valid until the next call of another method. */
    byte[] output() {
        return output.bytes();
    }

    void shrink() {
        input.shrink();
        output.shrink();
    }
}
