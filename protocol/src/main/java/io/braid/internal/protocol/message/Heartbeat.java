package io.braid.internal.protocol.message;

import java.util.List;

/**
 * A node is alive. The leader keeps this in memory only.
 *
 * @param servingLogs the logs that the broker has recovered and can write
 * @param diskFailing whether the disk is too full or faulty to take new replicas
 * @param damagedSegments those whose replica here is missing, short or corrupt, each for as long as it is
 */
public record Heartbeat(
        int nodeId,
        long incarnation,
        long freeBytes,
        int[] servingLogs,
        List<Metric> metrics,
        boolean diskFailing,
        long[] damagedSegments)
        implements Request<Done> {
    public static final int MAX_DAMAGED_SEGMENTS = 1000;
    public static final int INTERVAL_MILLIS = 1000;
}
