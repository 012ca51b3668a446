package io.braid.internal.backup;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Every replica on the disk, and the budgets for their handles and indexes. Any thread may use it. */
final class Catalog {
    /** Files with unsynced bytes stay open beyond this, so that no error of theirs goes unreported. */
    static final int CACHED_HANDLES = 256;

    static final int CACHED_INDEX_BYTES = 64 << 20;

    private static final int INDEX_OVERHEAD_BYTES = 256;

    private final Disk disk;
    private final Map<ReplicaId, Replica> replicas = new ConcurrentHashMap<>();
    private final Map<ReplicaId, Replica> open = new ConcurrentSkipListMap<>();
    private final Cache<ReplicaFile> handles = new Cache<>(CACHED_HANDLES, ReplicaFile::closeIfIdle);
    private final Cache<Replica> indexes = new Cache<>(CACHED_INDEX_BYTES, Replica::evictIndex);
    private final AtomicInteger damaged = new AtomicInteger();
    private volatile Runnable onOpenReplica = () -> {};

    Catalog(Disk disk) {
        this.disk = disk;
    }

    @Nullable
    Replica get(ReplicaId id) {
        return replicas.get(id);
    }

    /** In order of their ids. */
    Collection<Replica> openReplicas() {
        return open.values();
    }

    /** {@code listener} runs on a writer after each new replica. */
    void onOpenReplica(Runnable listener) {
        onOpenReplica = listener;
    }

    Replica addFound(ReplicaId id, boolean sealed) {
        return add(newReplica(id, sealed));
    }

    /** Its file is yet to be created. */
    Replica addEmpty(ReplicaId id) {
        Replica replica = newReplica(id, false);
        replica.startEmpty();
        add(replica);
        onOpenReplica.run();
        return replica;
    }

    void onSealed(Replica replica) {
        open.remove(replica.id());
    }

    void onDeleted(Replica replica) {
        open.remove(replica.id());
        replicas.remove(replica.id());
        replica.clearDamage();
    }

    void cacheIndex(Replica replica, SealedIndex index) {
        indexes.use(replica, index.bytes() + INDEX_OVERHEAD_BYTES);
    }

    void countDamaged(int change) {
        damaged.addAndGet(change);
    }

    int damaged() {
        return damaged.get();
    }

    int size() {
        return replicas.size();
    }

    void close() {
        replicas.values().forEach(replica -> replica.file().close());
    }

    private Replica newReplica(ReplicaId id, boolean sealed) {
        return new Replica(id, this, new ReplicaFile(disk, handles, id.fileName(sealed)), sealed);
    }

    private Replica add(Replica replica) {
        replicas.put(replica.id(), replica);
        if (!replica.isSealed()) {
            open.put(replica.id(), replica);
        }
        return replica;
    }
}
