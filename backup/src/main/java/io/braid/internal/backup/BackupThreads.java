package io.braid.internal.backup;

import io.braid.internal.protocol.runtime.Loop;
import java.util.List;

/**
 * The loops on which a backup may block.
 *
 * @param writers each owns the fences and open replicas of some logs, and appends to them
 * @param syncer syncs and seals, so that no append waits for the device
 * @param readers serve reads and scan replicas
 * @param repairer restores, scrubs, and deletes sealed replicas
 */
public record BackupThreads(List<Loop> writers, Loop syncer, List<Loop> readers, Loop repairer) {
    public BackupThreads {
        if (writers.isEmpty() || readers.isEmpty()) {
            throw new IllegalArgumentException("A backup needs at least one writer and one reader.");
        }
        writers = List.copyOf(writers);
        readers = List.copyOf(readers);
    }

    Loop writerOf(int logId) {
        return writers.get(Math.floorMod(logId, writers.size()));
    }

    Loop reader(long turn) {
        return readers.get(Math.floorMod(turn, readers.size()));
    }
}
