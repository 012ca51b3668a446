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
    public record Replica(int length, long predecessorId, int predecessorLength, Trust trust) {}

    /** How much of what a backup confirmed of a segment is sure to lie within the length that it states. */
    public enum Trust {
        /** Nothing: it was wiped, its disk failed, or unreadable bytes that are no torn write follow its length. */
        UNKNOWN,
        /** What it had synced: its machine has stopped uncleanly since. */
        SYNCED,
        ALL
    }
}
