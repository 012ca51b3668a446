package io.braid.internal.backup;

import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Every log, and the way to its writer. */
final class Logs {
    private final Storage storage;
    private final Map<Integer, Log> logs = new ConcurrentHashMap<>();

    Logs(Storage storage) {
        this.storage = storage;
    }

    /** Takes stock of the folder, reading only fences and a few headers. Before the backup serves. */
    void open() throws IOException {
        Map<ReplicaId, Boolean> sealed = new TreeMap<>();
        for (String name : storage.disk().list()) {
            ReplicaId id = ReplicaId.ofFile(name);
            int fencedLogId = FenceFile.logIdOf(name);
            if (id != null) {
                sealed.put(id, name.equals(id.fileName(true)));
            } else if (fencedLogId >= 0) {
                get(fencedLogId).loadFence();
            }
        }
        // A killed run may have left a fence's new name unsynced, and it is about to count as synced.
        storage.disk().syncDirectory();

        Map<Integer, Replica> newest = new TreeMap<>();
        sealed.forEach(
                (id, isSealed) -> newest.put(id.logId(), storage.catalog().addFound(id, isSealed)));
        // Leasing checks the version. If a later release has been here, it wrote the newest files.
        for (Replica replica : newest.values()) {
            replica.file().lease().close();
        }
        for (Replica replica : storage.catalog().openReplicas()) {
            replica.file().lease().close();
        }
        for (Replica replica : storage.catalog().openReplicas()) {
            execute(replica.id().logId(), log -> log.adopt(replica));
        }
    }

    /** Runs {@code task} on the log's writer, in the order submitted. Never blocks. */
    void execute(int logId, Consumer<Log> task) {
        storage.threads().writerOf(logId).execute(() -> task.accept(get(logId)));
    }

    /** Once the loops have stopped. */
    void close() {
        new TreeMap<>(logs).values().forEach(Log::close);
    }

    private Log get(int logId) {
        return logs.computeIfAbsent(logId, id -> new Log(storage, id));
    }
}
