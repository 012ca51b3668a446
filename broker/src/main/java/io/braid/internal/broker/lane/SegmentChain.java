package io.braid.internal.broker.lane;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The segments that a lane has in memory. It grows at the newest, and is evicted from the oldest. */
final class SegmentChain {
    private @Nullable Segment oldest;
    private @Nullable Segment newest;

    @Nullable
    Segment oldest() {
        return oldest;
    }

    /** The segment to append to, twice the size of the last if that is still in memory. Null when memory is full. */
    @Nullable
    Segment segmentFor(Lane lane, int chunkBytes, int chunkGroup, SegmentMemory memory) {
        if (newest != null && chunkGroup == lane.group() && newest.hasRoom(chunkBytes)) {
            return newest;
        }
        Segment segment = memory.allocate(lane, chunkBytes, newest == null ? 0 : 2 * newest.capacityBytes());
        if (segment != null) {
            // Making room may have evicted this lane's own segments.
            if (newest == null) {
                oldest = segment;
            } else {
                newest.link(segment);
            }
            newest = segment;
        }
        return segment;
    }

    /** Takes a segment out of memory with all before it, which are durable because it is. */
    void evictThrough(Segment segment) {
        while (segment.isResident()) {
            Segment evicted = requireNonNull(oldest);
            oldest = evicted.next();
            evicted.evict();
        }
        if (oldest == null) {
            newest = null;
        }
    }
}
