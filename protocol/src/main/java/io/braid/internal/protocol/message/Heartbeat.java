package io.braid.internal.protocol.message;

import java.util.List;

/**
 * A node is alive. The leader keeps this in memory only.
 *
 * @param servingLogs the logs that the broker has recovered and can write
 * @param diskFailing whether the disk is too faulty to take new replicas
 * @param damagedSegments those whose replica here is missing, short or corrupt, each for as long as it is
 * @param diskFull whether the disk has only its reserve left
 * @param appendedBytes for each of {@code servingLogs}, the bytes of chunks that it has taken in its epoch
 */
public record Heartbeat(
        int nodeId,
        long incarnation,
        long freeBytes,
        int[] servingLogs,
        List<Metric> metrics,
        boolean diskFailing,
        long[] damagedSegments,
        boolean diskFull,
        long[] appendedBytes)
        implements Request<Heartbeat.Result> {
    public static final int MAX_DAMAGED_SEGMENTS = 1000;
    public static final int INTERVAL_MILLIS = 1000;

    /** {@code drops} counts the sealed replicas ever taken from the node. When it changes, some can be deleted. */
    public record Result(long drops) {}
}
