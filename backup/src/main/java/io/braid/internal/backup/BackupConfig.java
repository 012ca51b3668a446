package io.braid.internal.backup;

import io.braid.internal.protocol.message.AwaitSync;
import java.time.Duration;

/**
 * A backup's settings.
 *
 * @param syncWindow how long a confirmed write may stay unsynced. Its sync starts after half of this.
 * @param bootId names this boot of the machine; empty when unknown
 * @param repairBytesPerSecond for all restores together. The scrub reads at a quarter of it.
 * @param virtualSegmentBytes the size at which brokers seal segments, which the reserve must hold several times
 * @param diskLimitBytes the most that the replicas may take, or 0 for no limit but the device's
 * @param queueBytes the most that may wait to be written, and to be read
 */
public record BackupConfig(
        int nodeId,
        Duration syncWindow,
        String bootId,
        long repairBytesPerSecond,
        Duration scrubInterval,
        int virtualSegmentBytes,
        long diskLimitBytes,
        long queueBytes) {
    private static final int USUAL_SEGMENT_BYTES = 64 << 20;
    private static final int USUAL_QUEUE_BYTES = 256 << 20;

    public BackupConfig {
        if (syncWindow.isNegative() || syncWindow.compareTo(Duration.ofMillis(AwaitSync.MAX_WINDOW_MILLIS)) > 0) {
            throw new IllegalArgumentException("The sync window must be from 0 to " + AwaitSync.MAX_WINDOW_MILLIS
                    + " ms, not " + syncWindow.toMillis() + " ms.");
        }
        if (repairBytesPerSecond <= 0 || scrubInterval.isNegative() || scrubInterval.isZero()) {
            throw new IllegalArgumentException("The repair rate and the scrub interval must be above 0.");
        }
        if (diskLimitBytes < 0) {
            throw new IllegalArgumentException("The disk limit must not be negative.");
        }
    }

    public BackupConfig(
            int nodeId,
            Duration syncWindow,
            String bootId,
            long repairBytesPerSecond,
            Duration scrubInterval,
            long diskLimitBytes) {
        this(
                nodeId,
                syncWindow,
                bootId,
                repairBytesPerSecond,
                scrubInterval,
                USUAL_SEGMENT_BYTES,
                diskLimitBytes,
                USUAL_QUEUE_BYTES);
    }
}
