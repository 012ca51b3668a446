package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Makes a backup refuse, for good, writes to a log from epochs below {@code epoch}, and asks what it holds of some of
 * the log's segments. The fence and those replicas are synced before the answer.
 */
public record Fence(int logId, int epoch, long[] segmentIds) implements Request<Fence.Result> {
    /** One replica for each segment, in the order asked. */
    public record Result(List<Replica> replicas) {}

    /**
     * What a backup holds of one segment.
     *
     * @param length of its intact entries; 0 when it has no such replica
     * @param predecessorId as its first entry states, or 0
     */
    public record Replica(int length, long predecessorId, int predecessorLength) {}
}
