package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Finds, for lanes of one log, the offset of the first record with at least {@code timestamp}, or the lane's end when
 * there is none, and never one before its start. It looks only at this log's span: where that has ended and has no such
 * record, or has ended and the lane's end is asked for, the refusal is {@link ErrorCode#LANE_MOVED}.
 *
 * @param timestamp epoch milliseconds, {@link #EARLIEST}, {@link #LATEST} or {@link #STABLE}
 */
public record FindOffsets(int logId, long[] laneIds, long timestamp) implements Request<FindOffsets.Result> {
    public static final long LATEST = -1;
    public static final long EARLIEST = -2;

    /** As {@link #LATEST}, but no later than the first record of an undecided transaction. */
    public static final long STABLE = -3;

    /** {@code offsets} has -1 where a refusal covers the lane. */
    public record Result(long[] offsets, List<Refusal> refusals) {}
}
