package io.braid.internal.protocol.batch;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdCompressCtx;
import com.github.luben.zstd.ZstdDecompressCtx;
import com.github.luben.zstd.ZstdException;
import io.braid.internal.protocol.wire.MalformedException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Zstandard frames, through native contexts that are reused by one thread and freed when this is collected. */
final class ZstdFrames {
    private static final Cleaner CLEANER = Cleaner.create();
    private static final int LEVEL = 3;

    private @Nullable ZstdCompressCtx compressor;
    private @Nullable ZstdDecompressCtx decompressor;

    /** Returns the frame's length in {@code output}, or -1 when it might not fit. */
    int compress(byte[] input, int length, Scratch output) {
        if (compressor == null) {
            compressor = new ZstdCompressCtx().setLevel(LEVEL);
            CLEANER.register(this, compressor::close);
        }
        long boundBytes = Zstd.compressBound(length);
        byte[] bytes = output.reserve(boundBytes);
        try {
            return bytes.length < boundBytes
                    ? -1
                    : compressor.compressByteArray(bytes, 0, bytes.length, input, 0, length);
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /**
     * Returns the content's length, or {@link Decompressor#NO_ROOM}. Unlike streaming, a single call needs no window of
     * a size that the sender chooses.
     */
    int decompress(ByteBuffer in, ByteBuffer out) {
        if (decompressor == null) {
            decompressor = new ZstdDecompressCtx();
            CLEANER.register(this, decompressor::close);
        }
        try {
            return in.isDirect()
                    ? decompressor.decompressDirectByteBuffer(out, 0, out.limit(), in, 0, in.limit())
                    : decompressor.decompressByteArray(
                            out.array(), out.arrayOffset(), out.limit(), in.array(), in.arrayOffset(), in.limit());
        } catch (ZstdException e) {
            if (e.getErrorCode() == Zstd.errDstSizeTooSmall()) {
                return Decompressor.NO_ROOM;
            }
            throw new MalformedException("its zstd frame cannot be decompressed (" + e.getMessage() + ")");
        } finally {
            Reference.reachabilityFence(this);
        }
    }
}
