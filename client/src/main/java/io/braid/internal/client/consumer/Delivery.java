package io.braid.internal.client.consumer;

import io.braid.client.BraidException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the loop hands to the polling thread: verified chunks, a gap in a lane, or the end of some lanes.
 *
 * @param lastMove the number of the last move that the loop had heard of
 * @param chunks on the heap, so that a view which a user keeps too long cannot reach freed memory
 */
record Delivery(
        long lastMove,
        ByteBuf chunks,
        List<Cursor> failedLanes,
        @Nullable BraidException failure) {
    private static final int OVERHEAD_BYTES = 128;

    static Delivery ofFailure(long lastMove, List<Cursor> lanes, BraidException failure) {
        return new Delivery(lastMove, Unpooled.EMPTY_BUFFER, lanes, failure);
    }

    /** Whether it is the failure of a lane that has not been moved since. For the polling thread. */
    boolean failsALane() {
        return failure != null && failedLanes.stream().anyMatch(lane -> lane.lastMove <= lastMove);
    }

    /** What it takes from the budget. */
    int heapBytes() {
        return chunks.capacity() + OVERHEAD_BYTES;
    }
}
