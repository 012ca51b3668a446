package io.braid.internal.protocol.batch;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Picks a key's streamlet as Kafka's Java client picks its partition: by 32-bit MurmurHash2. */
public final class KeyHash {
    private static final int SEED = 0x9747b28c;
    private static final int MULTIPLIER = 0x5bd1e995;

    private KeyHash() {}

    /** Hashes the remaining bytes of {@code key}, without moving it. */
    public static int streamlet(ByteBuffer key, int streamlets) {
        boolean bigEndian = key.order() == ByteOrder.BIG_ENDIAN;
        int index = key.position();
        int end = key.limit();
        int hash = SEED ^ (end - index);
        for (; end - index >= Integer.BYTES; index += Integer.BYTES) {
            int word = key.getInt(index);
            int mixed = (bigEndian ? Integer.reverseBytes(word) : word) * MULTIPLIER;
            hash = (hash * MULTIPLIER) ^ ((mixed ^ (mixed >>> 24)) * MULTIPLIER);
        }
        if (index < end) {
            for (int shift = 0; index < end; index++, shift += Byte.SIZE) {
                hash ^= (key.get(index) & 0xFF) << shift;
            }
            hash *= MULTIPLIER;
        }
        hash = (hash ^ (hash >>> 13)) * MULTIPLIER;
        return ((hash ^ (hash >>> 15)) & Integer.MAX_VALUE) % streamlets;
    }
}
