package io.braid.internal.protocol.message;

import java.util.List;

/** Asks for all that recovery needs. Fails with {@link ErrorCode#FENCED} unless {@code epoch} is the log's. */
public record DescribeLog(int logId, int epoch) implements Request<DescribeLog.Result> {
    /** Replay starts at {@code checkpoint}, whose segment may have been dropped from the chain as empty. */
    public record Result(List<VirtualSegment> chain, LogPosition checkpoint, List<NodeAddress> nodes) {}
}
