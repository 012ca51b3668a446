package io.braid.internal.broker.core;

import java.time.Duration;

/**
 * A broker's settings. The memories are for the whole broker, and are split evenly over its cores.
 *
 * @param segmentBytes what a busy lane's segments grow to
 * @param checkpointIntervalBytes how much is written to a log between two checkpoints
 * @param backupTimeout how long a backup may hold a write up before it is replaced
 * @param cleanerInterval how often an idle log looks for something to expire, clean or index
 * @param cleanerDeadline by when deleted records are to be off the disks
 * @param cleanerBytesPerSecond what one step of cleaning or indexing may read and write
 * @param heapBytes bounds what the broker remembers for its clients
 */
public record BrokerConfig(
        int nodeId,
        long segmentMemoryBytes,
        int segmentBytes,
        long groupBytes,
        long readAheadMemoryBytes,
        long responseMemoryBytes,
        int virtualSegmentBytes,
        long checkpointIntervalBytes,
        Duration backupTimeout,
        Duration cleanerInterval,
        Duration cleanerDeadline,
        long cleanerBytesPerSecond,
        long heapBytes) {}
