package io.braid.internal.broker.lane;

import io.braid.internal.protocol.runtime.Slabs;
import java.util.ArrayDeque;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * One core's off-heap memory for segments.
 *
 * <p>Segments of all lanes are cut from the newest slab, so a slab holds data of about one age. When the budget is
 * spent, the oldest slab whose chunks are all durable is emptied and used again. That leaves no free lists and no
 * fragmentation, and a lane that falls idle soon holds nothing.
 */
public final class SegmentMemory {
    private static final int MIN_SLABS = 8;

    /** Keeps the heap that describes segments small beside the segments themselves. */
    private static final int MIN_SEGMENT_BYTES = 512;

    private final Slabs source;
    private final Budget budget;
    private final int slabBytes;
    private final int maxSegmentBytes;
    private final ArrayDeque<Slab> oldestFirst = new ArrayDeque<>();

    public SegmentMemory(Slabs source, Budget budget, int segmentBytes) {
        this.source = source;
        this.budget = budget;
        this.slabBytes = (int) Math.min(Slabs.PREFERRED_BYTES, budget.limit() / MIN_SLABS);
        this.maxSegmentBytes = Math.min(segmentBytes, slabBytes);
    }

    public Budget budget() {
        return budget;
    }

    /** Frees everything. No lane may be used afterwards. */
    public void close() {
        oldestFirst.forEach(this::free);
        oldestFirst.clear();
    }

    /**
     * A segment for a chunk and, up to {@code wantedBytes}, for more like it. Null while unconfirmed chunks hold the
     * memory.
     */
    @Nullable
    Segment allocate(Lane lane, int chunkBytes, int wantedBytes) {
        Slab slab = oldestFirst.peekLast();
        if (slab == null || slab.freeBytes() < chunkBytes) {
            slab = obtainSlab(Math.max(slabBytes, chunkBytes));
            if (slab == null) {
                return null;
            }
            oldestFirst.addLast(slab);
        }
        int bytes = Math.min(Math.max(MIN_SEGMENT_BYTES, wantedBytes), Math.min(maxSegmentBytes, slab.freeBytes()));
        return slab.cut(lane, Math.max(1, bytes / chunkBytes) * chunkBytes);
    }

    /** A single chunk that is larger than the whole budget gets its slab once all others are gone. */
    private @Nullable Slab obtainSlab(int bytes) {
        for (Iterator<Slab> slabs = oldestFirst.iterator(); !budget.hasRoom(bytes) && slabs.hasNext(); ) {
            Slab slab = slabs.next();
            if (slab.isEvictable()) {
                slabs.remove();
                slab.evict();
                if (slab.buffer.capacity() == bytes && source.isNear(slab.buffer)) {
                    return slab;
                }
                free(slab);
            }
        }
        if (!budget.hasRoom(bytes) && !oldestFirst.isEmpty()) {
            return null;
        }
        budget.add(bytes);
        return new Slab(source.allocate(bytes));
    }

    private void free(Slab slab) {
        budget.add(-slab.buffer.capacity());
        slab.buffer.release();
    }
}
