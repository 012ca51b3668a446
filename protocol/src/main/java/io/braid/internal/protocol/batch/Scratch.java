package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import java.util.Arrays;

/** A reused array of at most {@link Entry#MAX_BYTES}. It belongs to one thread. */
final class Scratch {
    private static final int KEPT_BYTES = 2 << 20;
    private static final byte[] NONE = {};

    private byte[] bytes = NONE;

    byte[] bytes() {
        return bytes;
    }

    /** Grows the array to {@code wantedBytes}, or to the limit if that is lower, and keeps its contents. */
    byte[] reserve(long wantedBytes) {
        if (bytes.length < Math.min(wantedBytes, Entry.MAX_BYTES)) {
            bytes = Arrays.copyOf(bytes, (int) Math.min(Math.max(wantedBytes, 2L * bytes.length), Entry.MAX_BYTES));
        }
        return bytes;
    }

    /** Copies a range of {@code buffer} to the start of the array. */
    byte[] load(ByteBuf buffer, int index, int length) {
        buffer.getBytes(index, reserve(length), 0, length);
        return bytes;
    }

    /** Lets go of an array that an unusually large batch made necessary. */
    void shrink() {
        if (bytes.length > KEPT_BYTES) {
            bytes = NONE;
        }
    }

    static MalformedException overflow() {
        return new MalformedException("its records decompress to more than " + Units.formatBytes(Entry.MAX_BYTES));
    }
}
