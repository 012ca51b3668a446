package io.braid.internal.client.consumer;

import io.braid.client.BraidException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the loop hands to the polling thread: verified chunks, or news of some lanes, in its place among their chunks.
 *
 * @param lastMove the number of the last move that the loop had heard of
 * @param chunks on the heap, so that a view which a user keeps too long cannot reach freed memory
 * @param lanes the lane of each chunk, or those that the news is about
 */
record Delivery(
        Kind kind,
        long lastMove,
        ByteBuf chunks,
        List<Cursor> lanes,
        long offset,
        @Nullable BraidException failure) {
    private static final int OVERHEAD_BYTES = 128;

    enum Kind {
        CHUNKS,
        /** The lanes cannot be read on, or have a gap. */
        FAILURE,
        /** The lane was behind its start or has passed aborted records, and goes on at the offset. */
        SKIP,
        /** The lane is sealed, and ends at the offset. */
        END,
        ADDED,
        REMOVED
    }

    static Delivery ofFailure(long lastMove, List<Cursor> lanes, BraidException failure) {
        return new Delivery(Kind.FAILURE, lastMove, Unpooled.EMPTY_BUFFER, lanes, 0, failure);
    }

    /** Whether the lane has not been moved since. For the polling thread. */
    boolean countsFor(Cursor lane) {
        return lane.lastMove <= lastMove;
    }

    /** For the polling thread. */
    boolean failsALane() {
        return failure != null && lanes.stream().anyMatch(this::countsFor);
    }

    /** What it takes from the budget. */
    int heapBytes() {
        return chunks.capacity() + OVERHEAD_BYTES + Integer.BYTES * lanes.size();
    }
}
