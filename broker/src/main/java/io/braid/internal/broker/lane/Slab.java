package io.braid.internal.broker.lane;

import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;

/** A piece of off-heap memory that segments are cut from, front to back, and that is evicted as a whole. */
final class Slab {
    final ByteBuf buffer;
    private final List<Segment> segments = new ArrayList<>();
    private int usedBytes;
    private int unconfirmedChunks;

    Slab(ByteBuf buffer) {
        this.buffer = buffer;
    }

    int freeBytes() {
        return buffer.capacity() - usedBytes;
    }

    Segment cut(Lane lane, int capacityBytes) {
        Segment segment = new Segment(lane, this, usedBytes, capacityBytes);
        usedBytes += capacityBytes;
        segments.add(segment);
        return segment;
    }

    void pin() {
        unconfirmedChunks++;
    }

    void unpin() {
        unconfirmedChunks--;
    }

    /** Its chunks are all durable, and no socket or disk write still holds a slice of it. */
    boolean isEvictable() {
        return unconfirmedChunks == 0 && buffer.refCnt() == 1;
    }

    void evict() {
        for (Segment segment : segments) {
            segment.lane().segments.evictThrough(segment);
        }
        segments.clear();
        usedBytes = 0;
    }
}
