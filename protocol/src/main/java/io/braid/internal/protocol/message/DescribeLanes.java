package io.braid.internal.protocol.message;

import java.util.List;

/** Asks the proven owner of a log about its spans of some lanes. */
public record DescribeLanes(int logId, long[] laneIds) implements Request<DescribeLanes.Result> {
    /**
     * The arrays follow {@code laneIds}, and have -1 where a refusal covers the lane.
     *
     * @param storedBytes of one copy of the chunks from the start offset on; it lags a little behind a trim
     * @param lastWriteMillis by the broker's clock, or 0 for never
     * @param states {@link #OPEN}, {@link #SEALED} or {@link #MOVED}
     */
    public record Result(
            long[] startOffsets,
            long[] endOffsets,
            long[] storedBytes,
            long[] lastWriteMillis,
            int[] states,
            List<Refusal> refusals) {}

    public static final int OPEN = 0;

    /** The end offset is the lane's for good. */
    public static final int SEALED = 1;

    /** The lane goes on in another log. */
    public static final int MOVED = 2;
}
