package io.braid.internal.node.placement;

import com.sun.jna.Pointer;
import io.braid.internal.node.topology.Cpu;
import io.braid.internal.protocol.runtime.Slabs;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledUnsafeDirectByteBuf;
import java.util.concurrent.atomic.LongAdder;

/**
 * One core's slabs, each a mapping of its own. An allocator might hand out pages that another thread has touched, on
 * that thread's NUMA node, and does not align them for huge pages.
 */
final class MappedSlabs implements Slabs {
    private final Linux linux;
    private final ByteBufAllocator allocator;
    private final LongAdder mappedBytes;
    private int numaNode;

    MappedSlabs(Linux linux, ByteBufAllocator allocator, LongAdder mappedBytes) {
        this.linux = linux;
        this.allocator = allocator;
        this.mappedBytes = mappedBytes;
    }

    /** Called on the core, once it is pinned. */
    void moveTo(Cpu cpu) {
        numaNode = cpu.numaNode();
    }

    /** Other sizes are for a very small budget, or for a single large chunk. */
    @Override
    public ByteBuf allocate(int bytes) {
        long address = bytes == PREFERRED_BYTES ? linux.mapAligned(bytes) : 0;
        if (address == 0) {
            return allocator.directBuffer(bytes, bytes);
        }
        mappedBytes.add(bytes);
        return new Mapped(address, numaNode).clear();
    }

    @Override
    public boolean isNear(ByteBuf slab) {
        return !(slab instanceof Mapped mapped) || mapped.home == numaNode;
    }

    private final class Mapped extends UnpooledUnsafeDirectByteBuf {
        private final long address;
        private final int home;

        Mapped(long address, int home) {
            super(allocator, new Pointer(address).getByteBuffer(0, PREFERRED_BYTES), PREFERRED_BYTES);
            this.address = address;
            this.home = home;
        }

        @Override
        protected void deallocate() {
            super.deallocate();
            linux.unmap(address, PREFERRED_BYTES);
            mappedBytes.add(-PREFERRED_BYTES);
        }
    }
}
