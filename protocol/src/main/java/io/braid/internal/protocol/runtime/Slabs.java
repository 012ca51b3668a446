package io.braid.internal.protocol.runtime;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;

/** Where one loop gets its large, long-lived blocks of off-heap memory. */
public interface Slabs {
    /** The size of a huge page, and so the best size for a slab. */
    int PREFERRED_BYTES = 2 << 20;

    ByteBuf allocate(int bytes);

    /** False when the loop has left the NUMA node of this slab, which is then better freed than used again. */
    default boolean isNear(ByteBuf slab) {
        return true;
    }

    static Slabs of(ByteBufAllocator allocator) {
        return bytes -> allocator.directBuffer(bytes, bytes);
    }
}
