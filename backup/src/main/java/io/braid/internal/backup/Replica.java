package io.braid.internal.backup;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What all threads know of one replica. Its log's writer changes it through an {@link OpenReplica}. One that was found
 * at start has no length until a reader has loaded it.
 */
final class Replica {
    private static final Logger LOG = LoggerFactory.getLogger(Replica.class);
    private static final int UNKNOWN = -1;
    private static final int SCAN_BYTES = 1 << 20;

    private final ReplicaId id;
    private final Catalog catalog;
    private final ReplicaFile file;
    private final AtomicBoolean damaged = new AtomicBoolean();
    private volatile boolean sealed;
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
        if (loaded instanceof SealedIndex sealedIndex) {
            catalog.cacheIndex(this, sealedIndex);
        }
        return loaded;
    }

    void startEmpty() {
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

    void seal(SealedIndex sealedIndex) {
        sealed = true;
        index = sealedIndex;
        catalog.cacheIndex(this, sealedIndex);
    }

    /** Only a sealed index is ever cached, and so evicted. */
    void evictIndex() {
        index = null;
    }

    /** Logs and counts the first damage. */
    Failure report(Failure damage) {
        if (damaged.compareAndSet(false, true)) {
            catalog.countDamaged(1);
            LOG.error("{}", damage.message());
        }
        return damage;
    }

    void clearDamage() {
        if (damaged.compareAndSet(true, false)) {
            catalog.countDamaged(-1);
        }
    }

    private synchronized ReplicaIndex read(ByteBufAllocator allocator) throws IOException {
        ReplicaIndex loaded = index;
        if (loaded != null) {
            return loaded;
        }
        try (ReplicaFile.Lease lease = file.lease()) {
            if (sealed) {
                try {
                    Trailer trailer = Trailer.read(lease.file(), id);
                    start = trailer.start();
                    return publish(trailer.index(), trailer.length());
                } catch (MalformedException e) {
                    report(id.failure(ErrorCode.DAMAGED, "is read without its index, because " + e.getMessage()));
                }
            }
            OpenIndex scanned = scan(lease.file(), allocator);
            return publish(sealed ? scanned.seal(scanned.length()) : scanned, scanned.length());
        }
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

    /** Indexes the intact prefix, and changes nothing: what follows may be a torn tail, or confirmed data. */
    private OpenIndex scan(DiskFile handle, ByteBufAllocator allocator) throws IOException {
        OpenIndex scanned = new OpenIndex();
        EntryChecksum checksum = new EntryChecksum();
        ByteBuf block = allocator.ioBuffer();
        try {
            while (true) {
                int position = scanned.length();
                Entries entries =
                        Entries.verify(Ranges.readEntries(handle, position, SCAN_BYTES, block.clear()), checksum);
                if (position == 0) {
                    start = entries.startOf(id.segmentId());
                }
                if (start == null || entries.count() == 0) {
                    return scanned;
                }
                scanned.append(entries, 0);
            }
        } finally {
            block.release();
        }
    }
}
