package io.braid.internal.backup;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Answers one read, on a reader. Nothing is served before it is verified. */
final class Reads {
    private final ReplicaId id;
    private final @Nullable Replica found;
    private final ByteBufAllocator allocator;

    Reads(Catalog catalog, ReplicaId id, ByteBufAllocator allocator) {
        this.id = id;
        this.found = catalog.get(id);
        this.allocator = allocator;
    }

    /** Needs no index, so it reaches the intact entries after a damaged one too. */
    void readEntries(ReadEntries request, Reply<Done> reply) {
        if (found == null) {
            reply.fail(id.missing());
            return;
        }
        int countingBytes = request.limit() - request.position();
        int maxBytes = Math.min(Math.min(request.maxBytes(), Limits.MAX_READ_BYTES), countingBytes);
        // Entries that are appended during the read are not missing.
        int earlierLength = found.isLoaded() ? found.length() : Integer.MAX_VALUE;
        ByteBuf bytes = allocator.ioBuffer(0);
        try (ReplicaFile.Lease lease = found.file().lease()) {
            Ranges.readEntries(lease.file(), request.position(), maxBytes, bytes);
            Entries entries = Entries.verify(bytes, new EntryChecksum());
            if (entries.count() == 0) {
                found.load(allocator);
                Failure damage = damage(request.position(), entries);
                reply.fail(
                        request.position() < Math.min(earlierLength, found.length()) ? found.report(damage) : damage);
            } else if (entries.bytes() > countingBytes) {
                reply.fail(id.failure(ErrorCode.DAMAGED, "has no entry that ends by " + request.limit()));
            } else {
                reply.ok(Done.DONE, bytes.writerIndex(entries.bytes()).retain());
            }
        } catch (IOException e) {
            reply.fail(found.onFailedRead(e));
        } finally {
            bytes.release();
        }
    }

    void readLane(ReadLane request, Reply<ReadLane.Result> reply) {
        if (request.limit() == 0) {
            reply.ok(new ReadLane.Result(0));
            return;
        }
        if (found == null) {
            reply.fail(id.missing());
            return;
        }
        try {
            ReplicaIndex index = found.load(allocator);
            if (found.length() < request.limit()) {
                reply.fail(id.shorterThan(request.limit(), found.length()));
                return;
            }
            LaneSelection selection = new LaneSelection(request);
            index.select(selection);
            if (selection.runs() == 0) {
                reply.ok(new ReadLane.Result(selection.skipped()));
            } else {
                readChunks(found, selection, reply);
            }
        } catch (IOException e) {
            reply.fail(found.onFailedRead(e));
        }
    }

    private void readChunks(Replica replica, LaneSelection selection, Reply<ReadLane.Result> reply) throws IOException {
        ByteBuf bytes = allocator.ioBuffer(selection.bytes());
        try (ReplicaFile.Lease lease = replica.file().lease()) {
            for (int run = 0; run < selection.runs(); run++) {
                long position = (long) FileHeader.BYTES + selection.position(run);
                Ranges.read(lease.file(), position, selection.length(run), bytes);
            }
            Entries entries = Entries.verify(bytes, new EntryChecksum());
            int intactBytes = 0;
            for (int entry = 0; entry < entries.count() && entries.laneId(entry) == selection.laneId(); entry++) {
                intactBytes += entries.length(entry);
            }
            if (intactBytes < selection.bytes()) {
                Failure damage = replica.report(damage(selection.positionOf(intactBytes), entries));
                if (intactBytes == 0) {
                    reply.fail(damage);
                    return;
                }
            }
            reply.ok(
                    new ReadLane.Result(selection.skipped()),
                    bytes.writerIndex(intactBytes).retain());
        } finally {
            bytes.release();
        }
    }

    private Failure damage(int position, Entries before) {
        return id.damagedAt(position, Objects.requireNonNullElse(before.fault(), "it is missing"));
    }
}
