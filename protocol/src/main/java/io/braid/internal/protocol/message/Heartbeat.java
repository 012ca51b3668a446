package io.braid.internal.protocol.message;

import java.util.List;

/**
 * A node is alive. The leader keeps this in memory only.
 *
 * @param servingLogs the logs that the broker has recovered and can write
 */
public record Heartbeat(int nodeId, long incarnation, long freeBytes, int[] servingLogs, List<Metric> metrics)
        implements Request<Done> {
    public static final int INTERVAL_MILLIS = 1000;
}
