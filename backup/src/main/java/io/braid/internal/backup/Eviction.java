package io.braid.internal.backup;

/**
 * Drops what has been synced of a spare replica from the file cache, since its broker reads another. It belongs to the
 * log's writer.
 */
final class Eviction {
    /** A replica that is synced at every write is not evicted at every one. */
    private static final int LEAST_BYTES = 1 << 20;

    private final Storage storage;
    private final ReplicaId id;
    private boolean spare;
    private int evictedLength;

    Eviction(Storage storage, ReplicaId id) {
        this.storage = storage;
        this.id = id;
    }

    void setSpare(boolean spare) {
        this.spare = spare;
    }

    void onSynced(int length) {
        if (length - evictedLength >= LEAST_BYTES) {
            evictedLength = length;
            evict(false, length);
        }
    }

    void onSealed(long fileBytes) {
        evict(true, fileBytes);
    }

    private void evict(boolean sealed, long bytes) {
        if (spare) {
            storage.threads().repairer().execute(() -> storage.disk().evict(id.fileName(sealed), bytes));
        }
    }
}
