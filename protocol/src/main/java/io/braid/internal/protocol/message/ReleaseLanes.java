package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Ends these lanes' spans in a log, and starts their next ones in another. The broker has stopped them, and all that
 * they hold is durable. A lane stays when it is gone, sealed or has too many spans, or the target has a span of it, has
 * had one that no checkpoint has seen removed, or is unfit. Fails with {@link ErrorCode#FENCED} unless {@code epoch} is
 * the log's.
 *
 * @param sequence rises within an epoch. A request whose sequence has been reached changes nothing, so that a late copy
 *     cannot move a lane that was started again.
 */
public record ReleaseLanes(int logId, int epoch, int sequence, int targetLogId, List<LaneHandover> lanes)
        implements Request<ReleaseLanes.Result> {
    public static final int MAX_LANES = 4096;
    public static final int MAX_SPANS_PER_LANE = 8;

    /** {@link ListLanes} up to {@code lanesVersion} shows which have moved. */
    public record Result(long lanesVersion) {}
}
