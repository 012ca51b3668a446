package io.braid.internal.backup;

import io.braid.internal.protocol.message.AwaitSync;
import java.time.Duration;

/**
 * A backup's settings.
 *
 * @param syncWindow how long a confirmed write may stay unsynced. Its sync starts after half of this.
 */
public record BackupConfig(int nodeId, Duration syncWindow) {
    public BackupConfig {
        if (syncWindow.isNegative() || syncWindow.compareTo(Duration.ofMillis(AwaitSync.MAX_WINDOW_MILLIS)) > 0) {
            throw new IllegalArgumentException("The sync window must be from 0 to " + AwaitSync.MAX_WINDOW_MILLIS
                    + " ms, not " + syncWindow.toMillis() + " ms.");
        }
    }
}
