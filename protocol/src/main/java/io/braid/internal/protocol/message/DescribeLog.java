package io.braid.internal.protocol.message;

import java.util.List;

/** Asks for all that recovery needs. Fails with {@link ErrorCode#FENCED} unless {@code epoch} is the log's. */
public record DescribeLog(int logId, int epoch) implements Request<DescribeLog.Result> {
    /** {@code backups} are those that can take a new replica, the best first. */
    public record Result(List<VirtualSegment> chain, int[] backups, List<NodeAddress> nodes, List<IndexRun> index) {}
}
