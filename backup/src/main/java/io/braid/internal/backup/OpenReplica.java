package io.braid.internal.backup;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.runtime.Loop;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The life of a replica until it is sealed or deleted. It belongs to the log's writer. */
final class OpenReplica {
    private static final Logger LOG = LoggerFactory.getLogger(OpenReplica.class);

    private final Storage storage;
    private final Loop writer;
    private final Replica replica;
    private final Eviction eviction;
    private final ReplicaSync sync;
    private boolean exists;
    private boolean closed;
    private @Nullable Failure writeFailure;

    /** Whether the coordinator's verdict has fixed the length. */
    private boolean decided;

    private boolean resolving;
    private boolean dropped;
    private boolean wasShort;
    private boolean warned;

    /** @param found whether an earlier run left it, which may have lost or forgotten some of it */
    OpenReplica(Storage storage, Loop writer, Replica replica, boolean found) {
        this.storage = storage;
        this.writer = writer;
        this.replica = replica;
        this.eviction = new Eviction(storage, replica.id());
        this.sync = new ReplicaSync(storage, writer, replica, eviction);
        this.exists = found;
        this.closed = found;
    }

    ReplicaSync sync() {
        return sync;
    }

    /** Whether a verdict to delete it has come, perhaps while it was being sealed. */
    boolean isDropped() {
        return dropped;
    }

    /** Hands what is new in {@code write} to the operating system, or says why not. */
    @Nullable
    Failure append(Write write) {
        Failure refusal = refusal(write);
        if (refusal != null) {
            return refusal;
        }
        Entries entries = write.entries();
        OpenIndex index = replica.openIndex();
        int known = write.request().settling()
                ? index.overlap(entries, write.request().position())
                : 0;
        if (known < 0) {
            return replica.id().failure(ErrorCode.REPLICA_CLOSED, "has other entries at that position");
        }
        if (index.entries() + entries.count() - known > OpenIndex.MAX_ENTRIES) {
            return replica.id().failure(ErrorCode.LIMIT_EXCEEDED, "may have " + OpenIndex.MAX_ENTRIES + " entries");
        }
        if (known < entries.count() && !replica.claim((long) FileHeader.BYTES + write.end(), write.use())) {
            return storage.space().refusal();
        }
        closed |= write.request().settling();
        eviction.setSpare(write.request().spare());
        return known == entries.count() ? null : write(write, known);
    }

    /** Carries out the coordinator's verdict on the syncer. When that fails, the next poll brings another try. */
    void resolve(int sealedLength, Runnable onResolved) {
        dropped |= sealedLength == 0;
        if (resolving || (sealedLength > 0 && !canSealAt(sealedLength))) {
            return;
        }
        resolving = true;
        decide(sealedLength);
        storage.threads().syncer().execute(() -> {
            if (sealedLength == 0) {
                delete(onResolved);
            } else {
                seal(sealedLength, onResolved);
            }
        });
    }

    /** A restore takes over. Writes that wait for a sync of bytes past {@code sealedLength} are not confirmed. */
    void beforeRestore(int sealedLength) {
        closed = true;
        if (replica.length() > sealedLength) {
            decide(sealedLength);
        }
    }

    /** A synced copy has taken its place. */
    void onRestored() {
        sync.update(replica.length());
    }

    private void decide(int sealedLength) {
        decided = true;
        closed = true;
        replica.cut(sealedLength);
        sync.update(0);
    }

    private @Nullable Failure refusal(Write write) {
        boolean settling = write.request().settling();
        // A recovery may have no other backup to turn to, and overwrites whatever a failed write has left.
        Failure failure = writeFailure == null || settling ? sync.failure() : writeFailure;
        if (failure != null) {
            return failure;
        }
        int position = write.request().position();
        int length = replica.length();
        if ((closed && !settling) || (decided && write.end() > length)) {
            return replica.id().failure(ErrorCode.REPLICA_CLOSED, "takes no more appends");
        }
        if (settling ? position > length : position != length) {
            return replica.id().failure(ErrorCode.REPLICA_CLOSED, "ends at " + length + ", not at " + position);
        }
        return null;
    }

    private @Nullable Failure write(Write write, int first) {
        int length = replica.length();
        try {
            DiskFile file = sync.hold(!exists);
            exists = true;
            file.write(length == 0 ? 0 : (long) FileHeader.BYTES + length, write.from(length));
        } catch (IOException e) {
            storage.health().onError();
            writeFailure = replica.onFailedWrite(e);
            sync.update(0);
            return writeFailure;
        }
        replica.append(write.entries(), first);
        sync.onWritten(write.end() - length);
        storage.writtenBytes().increment(write.end() - length);
        return null;
    }

    private boolean canSealAt(int sealedLength) {
        if (replica.length() < sealedLength) {
            wasShort = true;
            replica.report(replica.id().shorterThan(sealedLength, replica.length()));
            return false;
        }
        if (replica.openIndex().entriesBefore(sealedLength) < 0) {
            replica.report(replica.id()
                    .failure(ErrorCode.DAMAGED, "has no entry that ends at its sealed length of " + sealedLength));
            return false;
        }
        return !replica.hasFailedSync();
    }

    /** On the syncer. The rename is not synced: should it be lost, the replica is found open and sealed again. */
    private void seal(int length, Runnable onSealed) {
        Trailer trailer = Trailer.of(requireNonNull(replica.start()), replica.openIndex(), length);
        if (!replica.claim(trailer.fileBytes(), Space.Use.UPKEEP)) {
            writer.execute(this::giveUp);
            return;
        }
        try (ReplicaFile.Lease lease = replica.file().lease()) {
            trailer.write(lease.file());
            replica.resize(trailer.fileBytes());
            if (!sync.sync()) {
                writer.execute(this::giveUp);
                return;
            }
            replica.file().rename(replica.id().fileName(true));
        } catch (IOException e) {
            postpone("seal", e);
            return;
        }
        int rows = trailer.rows();
        writer.execute(() -> {
            sync.update(length);
            replica.seal(rows);
            if (wasShort || writeFailure != null) {
                // It now has all that counts.
                storage.catalog().clearDamage(replica.id());
            }
            storage.catalog().onSealed(replica);
            eviction.onSealed(trailer.fileBytes());
            onSealed.run();
        });
    }

    /** On the syncer. Should the deletion be lost, the replica is found open and deleted again. */
    private void delete(Runnable onDeleted) {
        try {
            replica.file().delete();
        } catch (IOException e) {
            postpone("delete", e);
            return;
        }
        writer.execute(() -> {
            storage.catalog().onDeleted(replica.id());
            onDeleted.run();
        });
    }

    private void postpone(String action, IOException cause) {
        if (cause instanceof NoSuchFileException) {
            replica.report(replica.id().missing());
        } else {
            storage.health().onError();
        }
        writer.execute(() -> {
            if (!warned) {
                warned = true;
                LOG.warn(
                        "Cannot {} the replica of {}, and will keep trying: {}",
                        action,
                        replica.id(),
                        cause.toString());
            }
            giveUp();
        });
    }

    private void giveUp() {
        resolving = false;
        sync.update(0);
    }
}
