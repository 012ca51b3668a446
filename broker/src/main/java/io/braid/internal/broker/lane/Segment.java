package io.braid.internal.broker.lane;

import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/** Consecutive chunks of one group, in memory. Indexes are into {@link #buffer}, and hold only while it is resident. */
public final class Segment {
    private final Lane lane;
    private final Slab slab;
    private final int start;
    private final int capacityBytes;
    private int end;
    private long nextOffset;
    private boolean resident = true;
    private @Nullable Segment next;

    Segment(Lane lane, Slab slab, int start, int capacityBytes) {
        this.lane = lane;
        this.slab = slab;
        this.start = start;
        this.capacityBytes = capacityBytes;
        this.end = start;
    }

    public Lane lane() {
        return lane;
    }

    public ByteBuf buffer() {
        return slab.buffer;
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    /** The offset after its last record. */
    public long nextOffset() {
        return nextOffset;
    }

    public boolean isResident() {
        return resident;
    }

    /** The lane's following segment. */
    public @Nullable Segment next() {
        return next;
    }

    /** One of its chunks no longer keeps it from eviction: the chunk is durable, or never will be. */
    public void unpin() {
        slab.unpin();
    }

    int capacityBytes() {
        return capacityBytes;
    }

    boolean hasRoom(int bytes) {
        return end + bytes <= start + capacityBytes;
    }

    /** Copies a chunk in, pinned, and returns its index. */
    int append(ByteBuf source, int chunk, int length, long chunkNextOffset) {
        int index = end;
        slab.buffer.setBytes(index, source, chunk, length);
        slab.pin();
        end += length;
        nextOffset = chunkNextOffset;
        return index;
    }

    void link(Segment following) {
        next = following;
    }

    void evict() {
        resident = false;
        next = null;
    }
}
