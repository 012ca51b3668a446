package io.braid.internal.backup;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * What all threads know of one replica. Its log's writer changes it through an {@link OpenReplica}. One that was found
 * at start has no length until a reader has loaded it.
 */
final class Replica {
    private static final int UNKNOWN = -1;

    private final ReplicaId id;
    private final Catalog catalog;
    private final ReplicaFile file;
    private volatile boolean suspect;
    private volatile boolean failedSync;
    private volatile boolean sealed;
    private final AtomicLong countedBytes = new AtomicLong();
    private final AtomicInteger length = new AtomicInteger(UNKNOWN);
    private volatile @Nullable SegmentStart start;
    private volatile @Nullable ReplicaIndex index;

    Replica(ReplicaId id, Catalog catalog, ReplicaFile file, boolean sealed) {
        this.id = id;
        this.catalog = catalog;
        this.file = file;
        this.sealed = sealed;
    }

    ReplicaId id() {
        return id;
    }

    ReplicaFile file() {
        return file;
    }

    boolean isSealed() {
        return sealed;
    }

    boolean isLoaded() {
        return length.get() != UNKNOWN;
    }

    /** Of its entries; 0 until it is loaded. */
    int length() {
        return Math.max(length.get(), 0);
    }

    /** Null while it has no entries. */
    @Nullable
    SegmentStart start() {
        return start;
    }

    /** Of a replica that is loaded and open. */
    OpenIndex openIndex() {
        return (OpenIndex) requireNonNull(index);
    }

    /** Returns the index, which may mean reading it from the file or scanning the entries. For readers only. */
    ReplicaIndex load(ByteBufAllocator allocator) throws IOException {
        ReplicaIndex loaded = index;
        if (loaded == null) {
            loaded = read(allocator);
        }
        return cached(loaded);
    }

    /** Scans the entries in place of an index that has a damaged page. For readers only. */
    ReplicaIndex rebuild(ReplicaIndex damaged, MalformedException cause, ByteBufAllocator allocator)
            throws IOException {
        reportIndex(cause);
        synchronized (this) {
            ReplicaIndex current = index;
            if (current != null && !current.equals(damaged)) {
                return current;
            }
            try (ReplicaFile.Lease lease = file.lease()) {
                Scan scan = new Scan(id, length()).finish(lease.file(), allocator);
                if (!scan.isComplete()) {
                    // The other pages still lead to the entries after that one.
                    throw new MalformedException(scan.damage().message());
                }
                return cached(publish(SealedIndex.inMemory(scan.index(), length()), length()));
            }
        }
    }

    /** Counts the file as having at least {@code fileBytes}, or returns false when there is no room for that. */
    boolean claim(long fileBytes, Space.Use use) {
        long moreBytes = fileBytes - countedBytes.get();
        if (moreBytes > 0) {
            if (!catalog.space().claim(moreBytes, use)) {
                return false;
            }
            countedBytes.addAndGet(moreBytes);
        }
        return true;
    }

    /** Counts the file at the size that it has. */
    void resize(long fileBytes) {
        catalog.space().add(fileBytes - countedBytes.getAndSet(fileBytes));
    }

    void startEmpty(long claimedBytes) {
        countedBytes.set(claimedBytes);
        index = new OpenIndex();
        length.set(0);
    }

    /** Publishes the entries from {@code first} on, which have been written. */
    void append(Entries entries, int first) {
        OpenIndex open = openIndex();
        if (length() == 0) {
            start = entries.startOf(id.segmentId());
        }
        open.append(entries, first);
        length.set(open.length());
    }

    void cut(int sealedLength) {
        length.set(sealedLength);
    }

    void seal(int rows) {
        sealed = true;
        index = SealedIndex.onDisk(length(), rows);
    }

    void startSealed(Trailer trailer) {
        start = trailer.summary().start();
        length.set(trailer.summary().length());
        seal(trailer.rows());
    }

    /** Only a rebuilt index is ever cached, and so evicted. */
    void evictIndex() {
        index = null;
    }

    /** Whether some of what was confirmed may be missing from its length. */
    boolean isSuspect() {
        return suspect;
    }

    /** Whether bytes that can be read may never reach the device. */
    boolean hasFailedSync() {
        return failedSync;
    }

    Failure onFailedSync(IOException cause) {
        failedSync = true;
        return report(id.failure(ErrorCode.DISK_FAILED, "could not be synced: " + cause));
    }

    /** What was confirmed before is unharmed, and is still synced, reported to a fence and sealed. */
    Failure onFailedWrite(IOException cause) {
        Failure failure = id.failure(ErrorCode.DISK_FAILED, "could not be written: " + cause);
        catalog.report(id, this, failure);
        return failure;
    }

    /** A replica that was deleted under the read is not damaged. */
    Failure onFailedRead(IOException cause) {
        return cause instanceof UnknownFormatException || file.isGone() ? id.failure(cause) : report(id.failure(cause));
    }

    Failure report(Failure damage) {
        suspect = true;
        catalog.report(id, this, damage);
        return damage;
    }

    private synchronized ReplicaIndex read(ByteBufAllocator allocator) throws IOException {
        ReplicaIndex loaded = index;
        if (loaded != null) {
            return loaded;
        }
        try (ReplicaFile.Lease lease = file.lease()) {
            if (sealed) {
                try {
                    Trailer.Summary summary = Trailer.readSummary(lease.file(), id);
                    start = summary.start();
                    return publish(SealedIndex.onDisk(summary.length(), summary.rows()), summary.length());
                } catch (MalformedException e) {
                    reportIndex(e);
                }
            }
            // The scan changes nothing: what follows the intact entries may be a torn tail, or confirmed data.
            Scan scan = new Scan(id, Integer.MAX_VALUE).finish(lease.file(), allocator);
            if (!sealed && !scan.endsPlainly(lease.file())) {
                suspect = true;
            }
            start = scan.start();
            OpenIndex scanned = scan.index();
            return publish(sealed ? SealedIndex.inMemory(scanned, scanned.length()) : scanned, scanned.length());
        }
    }

    private void reportIndex(MalformedException cause) {
        report(id.failure(ErrorCode.DAMAGED, "is read without its index, because " + cause.getMessage()));
    }

    private ReplicaIndex cached(ReplicaIndex loaded) {
        if (loaded instanceof SealedIndex sealedIndex && sealedIndex.heapBytes() > 0) {
            catalog.cacheIndex(this, sealedIndex);
        }
        return loaded;
    }

    private ReplicaIndex publish(ReplicaIndex loaded, int loadedLength) {
        index = loaded;
        if (sealed) {
            length.set(loadedLength);
        } else {
            // A verdict to delete the replica may have come during the scan, and stands.
            length.compareAndSet(UNKNOWN, loadedLength);
        }
        return loaded;
    }
}
