package io.braid.internal.backup;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.wire.MalformedException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every log, and the way to its writer. */
final class Logs {
    private static final Logger LOG = LoggerFactory.getLogger(Logs.class);

    private final Storage storage;
    private final Map<Integer, Log> logs = new ConcurrentHashMap<>();

    Logs(Storage storage) {
        this.storage = storage;
    }

    /** Takes stock of the folder, reading only fences and a few headers. Before the backup serves. */
    void open() throws IOException {
        Map<ReplicaId, Boolean> sealed = new TreeMap<>();
        List<String> leftovers = new ArrayList<>();
        List<String> damagedFences = new ArrayList<>();
        for (String name : storage.disk().list()) {
            ReplicaId id = ReplicaId.ofFile(name);
            int fencedLogId = FenceFile.logIdOf(name);
            if (id != null) {
                if (sealed.containsKey(id)) {
                    // A restore was interrupted just after it had put the sealed file in place.
                    leftovers.add(id.fileName(false));
                }
                sealed.merge(id, name.equals(id.fileName(true)), Boolean::logicalOr);
            } else if (Drafts.isDraft(name)) {
                leftovers.add(name);
            } else if (fencedLogId >= 0 && !loadFence(fencedLogId, name)) {
                damagedFences.add(name);
            }
        }
        // A killed run may have left a fence's new name unsynced, and it is about to count as synced.
        storage.disk().syncDirectory();

        Map<Integer, Replica> newest = new TreeMap<>();
        sealed.forEach(
                (id, isSealed) -> newest.put(id.logId(), storage.catalog().addFound(id, isSealed)));
        sealed.keySet().forEach(id -> count(requireNonNull(storage.catalog().get(id))));
        // If a later release has been here, it wrote the newest files.
        for (Replica replica : newest.values()) {
            checkVersion(replica);
        }
        for (Replica replica : storage.catalog().openReplicas()) {
            checkVersion(replica);
        }
        leftovers.forEach(name -> Drafts.discard(storage.disk(), name));
        if (storage.losses().found() == Register.Loss.ANYTHING) {
            storage.catalog().openReplicas().forEach(this::rewrite);
        }
        for (String name : damagedFences) {
            storage.losses().discardFence(name);
        }
        for (Replica replica : storage.catalog().openReplicas()) {
            get(replica.id().logId()).adopt(replica);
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

    private boolean loadFence(int logId, String name) throws IOException {
        try {
            get(logId).loadFence(name);
            return true;
        } catch (MalformedException e) {
            LOG.error("{} in {} is damaged, and is discarded: {}", name, storage.disk(), e.getMessage());
            return false;
        } catch (IOException e) {
            BadFile.orThrow(e);
            LOG.error("{} in {} cannot be read, and is discarded: {}", name, storage.disk(), e.toString());
            return false;
        }
    }

    private void count(Replica replica) {
        try {
            replica.resize(storage.disk().size(replica.id().fileName(replica.isSealed())));
        } catch (IOException e) {
            replica.onFailedRead(e);
        }
    }

    private static void checkVersion(Replica replica) throws IOException {
        try {
            replica.file().lease().close();
        } catch (IOException e) {
            BadFile.orThrow(e);
            replica.onFailedRead(e);
        }
    }

    /** The last run may have left no marker because a sync of this file failed. Another sync would prove nothing. */
    private void rewrite(Replica replica) {
        replica.file().close();
        try {
            Drafts.rewrite(storage.disk(), replica.id().fileName(false));
        } catch (IOException e) {
            storage.losses().onFailedSync();
            replica.onFailedSync(e);
        }
    }

    private Log get(int logId) {
        return logs.computeIfAbsent(logId, id -> new Log(storage, id));
    }
}
