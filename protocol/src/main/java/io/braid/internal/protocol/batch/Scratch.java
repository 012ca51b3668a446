package io.braid.internal.protocol.batch;

import io.braid.internal.protocol.entry.Entry;
import io.netty.buffer.ByteBuf;

/** A reused array of at most {@link Entry#MAX_BYTES}. It belongs to one thread. */
final class Scratch {
    static final int KEPT_BYTES = 2 << 20;

    private static final byte[] NONE = {};

    private byte[] bytes = NONE;

    byte[] bytes() {
        return bytes;
    }

    /** An array of {@code wantedBytes} or more, or of the limit if that is lower. Its contents are not kept. */
    byte[] reserve(long wantedBytes) {
        int neededBytes = (int) Math.min(wantedBytes, Entry.MAX_BYTES);
        if (bytes.length < neededBytes) {
            bytes = new byte[Math.max(neededBytes, Math.min(2 * bytes.length, KEPT_BYTES))];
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
}
