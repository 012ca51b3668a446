package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Finds, for lanes of one log, the offset of the first record with at least {@code timestamp}, or the lane's end when
 * there is none, and never one before its start. It looks only at this log's span: where that has ended and has no such
 * record, or has ended and the lane's end is asked for, the refusal is {@link ErrorCode#LANE_MOVED}.
 *
 * @param timestamp epoch milliseconds, {@link #EARLIEST}, {@link #LATEST}, {@link #STABLE} or {@link #HIGHEST}
 */
public record FindOffsets(int logId, long[] laneIds, long timestamp) implements Request<FindOffsets.Result> {
    public static final long LATEST = -1;
    public static final long EARLIEST = -2;

    /** As {@link #LATEST}, but no later than the first record of an undecided transaction. */
    public static final long STABLE = -3;

    /** As {@link #LATEST}, with the highest timestamp that the lane has had. */
    public static final long HIGHEST = -4;

    /**
     * {@code offsets} has -1 where a refusal covers the lane.
     *
     * @param timestamps only for a time, that of each record found, or for {@link #HIGHEST}; -1 where there is none
     */
    public record Result(long[] offsets, List<Refusal> refusals, long[] timestamps) {
        public Result(long[] offsets, List<Refusal> refusals) {
            this(offsets, refusals, new long[0]);
        }
    }
}
