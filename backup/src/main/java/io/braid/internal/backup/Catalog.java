package io.braid.internal.backup;

import io.braid.internal.protocol.message.Failure;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every replica, the known damage, and the budgets for handles and indexes. Any thread may use it. */
final class Catalog {
    private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);

    /** Files with unsynced bytes stay open beyond this, so that no error of theirs goes unreported. */
    static final int CACHED_HANDLES = 256;

    /** Only indexes that were rebuilt after damage are in memory. */
    static final int CACHED_INDEX_BYTES = 8 << 20;

    private static final int INDEX_OVERHEAD_BYTES = 256;

    private final Disk disk;
    private final Space space;
    private final Map<ReplicaId, Replica> replicas = new ConcurrentHashMap<>();
    private final Map<ReplicaId, Replica> open = new ConcurrentSkipListMap<>();
    private final Cache<ReplicaFile> handles = new Cache<>(CACHED_HANDLES, ReplicaFile::closeIfIdle);
    private final Cache<Replica> indexes = new Cache<>(CACHED_INDEX_BYTES, Replica::evictIndex);
    private final NavigableSet<ReplicaId> damaged = new ConcurrentSkipListSet<>();
    private ReplicaId lastNamed = new ReplicaId(0, 0);
    private volatile Runnable onOpenReplica = () -> {};

    Catalog(Disk disk, Space space) {
        this.disk = disk;
        this.space = space;
    }

    Space space() {
        return space;
    }

    boolean isOpen(ReplicaId id) {
        return open.containsKey(id);
    }

    /** The replicas and those that are missing, in no order. */
    List<ReplicaId> knownIds() {
        List<ReplicaId> ids = new ArrayList<>(replicas.keySet());
        damaged().filter(id -> !replicas.containsKey(id)).forEach(ids::add);
        return ids;
    }

    @Nullable
    Replica get(ReplicaId id) {
        return replicas.get(id);
    }

    /** In order of their ids. */
    Collection<Replica> openReplicas() {
        return open.values();
    }

    /** In order. */
    List<ReplicaId> sealedIds() {
        return replicas.values().stream()
                .filter(Replica::isSealed)
                .map(Replica::id)
                .sorted()
                .toList();
    }

    /** The open replicas, then the sealed. */
    List<ReplicaId> ids() {
        return Stream.concat(open.keySet().stream(), sealedIds().stream())
                .distinct()
                .toList();
    }

    /** {@code listener} runs on a writer after each new replica. */
    void onOpenReplica(Runnable listener) {
        onOpenReplica = listener;
    }

    Replica addFound(ReplicaId id, boolean sealed) {
        return add(newReplica(id, sealed));
    }

    /** Its file is yet to be created, in space that has been claimed. */
    Replica addEmpty(ReplicaId id, long claimedBytes) {
        Replica replica = newReplica(id, false);
        replica.startEmpty(claimedBytes);
        add(replica);
        onOpenReplica.run();
        return replica;
    }

    void onSealed(Replica replica) {
        open.remove(replica.id());
    }

    void onDeleted(ReplicaId id) {
        replace(id, null);
    }

    /** The sealed file is in place. Reads that are under way finish on the replica that it replaces. */
    void onRestored(ReplicaId id, Trailer trailer) {
        Replica restored = newReplica(id, true);
        restored.startSealed(trailer);
        replace(id, restored);
        restored.resize(trailer.fileBytes());
    }

    void cacheIndex(Replica replica, SealedIndex index) {
        indexes.use(replica, index.heapBytes() + INDEX_OVERHEAD_BYTES);
    }

    /** Logs and lists the first damage, unless {@code seen}, which is null for none, has been replaced since. */
    void report(ReplicaId id, @Nullable Replica seen, Failure damage) {
        if (listDamage(id, seen)) {
            LOG.error("{}", damage.message());
        }
    }

    /** As {@link #report}, but leaves the logging to the caller. Returns whether the damage is news. */
    synchronized boolean listDamage(ReplicaId id, @Nullable Replica seen) {
        return Objects.equals(replicas.get(id), seen) && damaged.add(id);
    }

    /** Up to {@code limit} damaged replicas, in order. Successive calls go round all of them. */
    synchronized List<ReplicaId> nextDamaged(int limit) {
        List<ReplicaId> ids = Stream.concat(
                        damaged.tailSet(lastNamed, false).stream(), damaged.headSet(lastNamed, true).stream())
                .limit(limit)
                .toList();
        if (!ids.isEmpty()) {
            lastNamed = ids.get(ids.size() - 1);
        }
        return ids.stream().sorted().toList();
    }

    void clearDamage(ReplicaId id) {
        damaged.remove(id);
    }

    boolean isDamaged(ReplicaId id) {
        return damaged.contains(id);
    }

    /** In order. */
    Stream<ReplicaId> damaged() {
        return damaged.stream();
    }

    int size() {
        return replicas.size();
    }

    void close() {
        replicas.values().forEach(replica -> replica.file().close());
    }

    private void replace(ReplicaId id, @Nullable Replica successor) {
        Replica old;
        synchronized (this) {
            old = successor == null ? replicas.remove(id) : replicas.put(id, successor);
            open.remove(id);
            damaged.remove(id);
        }
        if (old != null) {
            indexes.forget(old);
            old.resize(0);
            old.file().retire(successor == null ? null : successor.file());
        }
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
