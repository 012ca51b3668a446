package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Asks for the next page of changes to a log's lanes after {@code version}; 0 starts with all of them. Fails with
 * {@link ErrorCode#FENCED} unless {@code epoch} is the log's.
 */
public record ListLanes(int logId, int epoch, long version) implements Request<ListLanes.Result> {
    /**
     * The changes up to {@code version}, to be applied in the order of these components. A removed lane may never have
     * been listed. No lane is both removed and listed.
     *
     * @param listed the lanes that are new or changed, each as it is now
     * @param spans of those listed lanes that have one
     * @param arrivals of those listed lanes that came from another log, until a checkpoint has seen them
     * @param everRemoved whether any lane has ever been removed from the log
     */
    public record Result(
            long version,
            boolean more,
            long[] removed,
            List<Listed> listed,
            List<Span> spans,
            List<LaneHandover> arrivals,
            boolean everRemoved) {}

    public record Listed(Terms terms, long[] laneIds) {}

    /**
     * What a lane's stream asks of it. {@code retentionBytes} is the lane's share, and 0 is no limit.
     *
     * @param lastElderProducerId producers up to this one may have written to a deleted stream of the same name
     */
    public record Terms(
            int maxRecordBytes,
            long retentionMillis,
            long retentionBytes,
            boolean sealed,
            boolean appendTime,
            boolean keyed,
            long lastElderProducerId) {}

    /**
     * The part of a lane that this log has. Only a lane that has moved, or was added to its stream later, has one.
     *
     * @param endOffset {@link #OPEN} while this log takes the lane's writes
     * @param earlierLogIds the logs that still have earlier spans
     * @param priorLosses how many of this log's losses came before the span, and so do not make it jump
     * @param epochShift what the lane's epoch has over the log's, so that it rises with every move
     */
    public record Span(
            long laneId, long firstOffset, long endOffset, int[] earlierLogIds, int priorLosses, int epochShift) {
        public static final long OPEN = -1;
    }
}
