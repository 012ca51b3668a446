package io.braid.internal.broker.lane;

/**
 * The chunks of one producer in a range of a lane's offsets, as a checkpoint has them. Others' may lie between.
 *
 * @param number that of their transaction while it is open, and then {@link #ABORTED} or {@link #LOST}
 */
public record TransactionRow(long laneId, long producerId, long number, long firstOffset, long endOffset) {
    static final long ABORTED = -1;

    /** The decision went with a loss, and may have been to commit. */
    static final long LOST = -2;
}
