package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Allocates a segment beside the chain, for the broker to fill with settling writes and then to commit by
 * {@link SwapSegments} or {@link CommitIndex}. It may lie on disks that are full. A log has one draft at most: a new
 * one or a new epoch drops it. Fails with {@link ErrorCode#FENCED} unless {@code epoch} is the log's.
 */
public record NewDraft(int logId, int epoch) implements Request<NewDraft.Result> {
    public record Result(VirtualSegment draft, List<NodeAddress> nodes) {}
}
