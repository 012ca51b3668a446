package io.braid.internal.backup;

import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.RestoreReplica;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries out one {@link RestoreReplica} on the repairer, while the log's writer leaves that replica alone. It verifies
 * the own copy, and only if that will not do builds a draft, which replaces it once it is whole and synced.
 */
final class Restore {
    private static final Logger LOG = LoggerFactory.getLogger(Restore.class);

    private interface Step {
        void run() throws IOException;
    }

    private final Storage storage;
    private final ReplicaId id;
    private final int length;
    private final Sources sources;
    private final Throttle throttle;
    private final RepairTally tally;
    private final ReadErrors readErrors;
    private final Reply<RestoreReplica.Result> reply;
    private final ByteBufAllocator allocator;

    private Scan scan;
    private @Nullable FoundFile own;
    private @Nullable Failure unopened;
    private @Nullable FoundFile draft;

    /** What counts as used until the catalog has the file. */
    private long claimedBytes;

    /** Up to here it reads one entry at a time, so that a bad sector does not take its whole block with it. */
    private long singlyUntil;

    Restore(
            Storage storage,
            RestoreReplica request,
            Sources sources,
            Throttle throttle,
            RepairTally tally,
            ReadErrors readErrors,
            Reply<RestoreReplica.Result> reply) {
        this.storage = storage;
        this.id = new ReplicaId(request.logId(), request.segmentId());
        this.length = request.length();
        this.sources = sources;
        this.throttle = throttle;
        this.tally = tally;
        this.readErrors = readErrors;
        this.reply = reply;
        this.allocator = storage.threads().repairer().allocator();
        this.scan = new Scan(id, length);
    }

    void start() {
        attempt(() -> {
            try {
                own = FoundFile.find(storage.disk(), id);
            } catch (IOException e) {
                unopened = id.failure(e);
            }
            if (own == null) {
                build();
            } else {
                verify(own);
            }
        });
    }

    /** When it ends, or once the loops have stopped. */
    void close() {
        closeOwn();
        if (draft != null) {
            draft.close();
            Drafts.discard(storage.disk(), draft.name());
            draft = null;
        }
        storage.space().add(-claimedBytes);
        claimedBytes = 0;
    }

    private void verify(FoundFile found) throws IOException {
        Failure damage;
        try {
            boolean headerIntact = scan.length() > 0 || FileHeader.REPLICA.check(found.file(), found.name());
            int bytes = headerIntact ? scan.step(found.file(), throttle.blockBytes(), allocator) : 0;
            if (bytes > 0) {
                throttle.after(bytes, () -> attempt(() -> verify(found)));
                return;
            }
            if (!headerIntact) {
                damage = id.damagedHeader();
            } else if (found.sealed()) {
                damage = scan.sealedDamage(found.file());
            } else {
                damage = scan.isComplete() ? null : scan.damage();
            }
        } catch (UnknownFormatException e) {
            throw e;
        } catch (IOException e) {
            damage = id.failure(e);
        }
        Replica known = storage.catalog().get(id);
        if (damage != null) {
            storage.catalog().report(id, known, damage);
            build();
        } else if (known != null && known.hasFailedSync()) {
            build();
        } else {
            keep(found, known);
        }
    }

    private void keep(FoundFile found, @Nullable Replica known) throws IOException {
        Trailer trailer = scan.trailer();
        if (!found.sealed()) {
            if (!claim(trailer.fileBytes() - found.file().size(), Space.Use.UPKEEP)) {
                return;
            }
            trailer.write(found.file());
        }
        try {
            found.file().sync();
        } catch (IOException e) {
            storage.losses().onFailedSync();
            if (known != null) {
                known.onFailedSync(e);
            }
            throw e;
        }
        install(found.name(), trailer);
    }

    /** Fails the restore when there is no room. */
    private boolean claim(long bytes, Space.Use use) {
        if (bytes <= 0 || storage.space().claim(bytes, use)) {
            claimedBytes += Math.max(0, bytes);
            return true;
        }
        close();
        reply.fail(storage.space().refusal());
        return false;
    }

    private void build() throws IOException {
        if (!claim((long) FileHeader.BYTES + length, Space.Use.RESTORE)) {
            return;
        }
        if (own != null && isForeign(own)) {
            closeOwn();
        }
        scan = new Scan(id, length);
        String name = Drafts.nameFor(id.fileName(true));
        draft = new FoundFile(name, false, storage.disk().create(name));
        draft.file().write(0, FileHeader.REPLICA.encode().nioBuffer());
        copy(draft);
    }

    /** Another segment's entries may lie at just the right positions, and must not be mixed in. */
    private boolean isForeign(FoundFile found) {
        Scan first = new Scan(id, length);
        try {
            first.step(found.file(), SegmentStart.BYTES, allocator);
        } catch (IOException e) {
            LOG.debug("Cannot read the start of {}: {}", found.name(), e.toString());
        }
        return first.isForeign();
    }

    private void copy(FoundFile target) throws IOException {
        if (scan.isComplete()) {
            Trailer trailer = scan.trailer();
            if (!claim(trailer.fileBytes() - claimedBytes, Space.Use.UPKEEP)) {
                return;
            }
            trailer.write(target.file());
            target.file().sync();
            tally.onRestored(id);
            install(target.name(), trailer);
            return;
        }
        ByteBuf block = allocator.ioBuffer(0);
        try {
            if (own == null || !append(target, scan.read(own.file(), blockBytes(), block))) {
                fetch(target, unopened);
            }
        } catch (IOException e) {
            fetch(target, id.failure(ErrorCode.DISK_FAILED, "cannot be read: " + e));
        } finally {
            block.release();
        }
    }

    /** @param ownDoubt why it is not known whether the own copy has the next entry */
    private void fetch(FoundFile target, @Nullable Failure ownDoubt) {
        ReadEntries request = new ReadEntries(id.logId(), id.segmentId(), scan.length(), length, blockBytes());
        sources.read(
                request, block -> append(target, block), doubt -> onLacking(target, Sources.graver(doubt, ownDoubt)));
    }

    private void onLacking(FoundFile target, @Nullable Failure doubt) {
        boolean unreadable = doubt != null && doubt.is(ErrorCode.DISK_FAILED);
        if (unreadable && scan.length() >= singlyUntil) {
            singlyUntil = (long) scan.length() + throttle.blockBytes();
            attempt(() -> copy(target));
            return;
        }
        close();
        if (doubt == null || (unreadable && readErrors.note(id, scan.length()))) {
            reply.ok(new RestoreReplica.Result(scan.length()));
        } else {
            reply.fail(doubt);
        }
    }

    private int blockBytes() {
        return scan.length() < singlyUntil ? 1 : throttle.blockBytes();
    }

    /** If {@code block} starts with intact entries, writes them, sees to what comes next, and returns true. */
    private boolean append(FoundFile target, ByteBuf block) {
        long position = (long) FileHeader.BYTES + scan.length();
        int bytes = scan.take(block);
        if (bytes > 0) {
            attempt(() -> {
                target.file().write(position, block.nioBuffers(block.readerIndex(), bytes));
                tally.onWritten(bytes);
                throttle.after(bytes, () -> attempt(() -> copy(target)));
            });
        }
        return bytes > 0;
    }

    private void install(String name, Trailer trailer) throws IOException {
        if (!name.equals(id.fileName(true))) {
            storage.disk().rename(name, id.fileName(true));
        }
        storage.disk().syncDirectory();
        storage.space().add(-claimedBytes);
        claimedBytes = 0;
        storage.catalog().onRestored(id, trailer);
        readErrors.forget(id);
        Drafts.discard(storage.disk(), id.fileName(false));
        close();
        reply.ok(new RestoreReplica.Result(length));
    }

    private void attempt(Step step) {
        try {
            step.run();
        } catch (UnknownFormatException e) {
            close();
            reply.fail(id.failure(e));
        } catch (IOException e) {
            close();
            storage.health().onError();
            reply.fail(id.failure(ErrorCode.DISK_FAILED, "could not be restored: " + e));
        }
    }

    private void closeOwn() {
        if (own != null) {
            own.close();
            own = null;
        }
    }
}
