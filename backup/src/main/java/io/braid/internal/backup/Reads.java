package io.braid.internal.backup;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.Rows;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.ListRows;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.ReadRanges;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.io.IOException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Answers one read, on a reader. Nothing is served before it is verified. */
final class Reads {
    private interface FileRead {
        void run(Replica replica, DiskFile file) throws IOException;
    }

    private interface Lookup<T> {
        T in(ReplicaIndex index) throws IOException;
    }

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
        withFile(request.limit(), reply, (replica, file) -> {
            LaneSelection selection = lookUp(replica, request.limit(), index -> {
                LaneSelection fresh = new LaneSelection(request);
                index.select(fresh, file, allocator);
                return fresh;
            });
            readChunks(replica, file, selection, reply);
        });
    }

    void listRows(ListRows request, Reply<ListRows.Result> reply) {
        if (request.limit() == 0) {
            reply.ok(new ListRows.Result(false));
            return;
        }
        withFile(request.limit(), reply, (replica, file) -> {
            ByteBuf rows = allocator.ioBuffer(Math.min(request.limit(), ListRows.PAGE_ROWS * Rows.BYTES));
            try {
                boolean more = lookUp(replica, request.limit(), index -> index.list(request, file, rows.clear()));
                reply.ok(new ListRows.Result(more), rows.retain());
            } finally {
                rows.release();
            }
        });
    }

    /** The endpoint has checked that the ranges are in bounds. */
    void readRanges(ReadRanges request, Reply<Done> reply) {
        Runs runs = new Runs();
        int limit = 0;
        for (int i = 0; i < request.positions().length; i++) {
            runs.add(request.positions()[i], request.lengths()[i]);
            limit = Math.max(limit, request.positions()[i] + request.lengths()[i]);
        }
        withFile(limit, reply, (replica, file) -> {
            ByteBuf bytes = allocator.ioBuffer(runs.bytes());
            try {
                runs.read(file, bytes);
                EntryChecksum checksum = new EntryChecksum();
                int entry = 0;
                for (int length : request.lengths()) {
                    for (int end = entry + length; entry < end; entry += Entry.length(bytes, entry)) {
                        String fault = checksum.fault(bytes, entry, Math.min(end, bytes.writerIndex()));
                        if (fault != null) {
                            reply.fail(replica.report(id.damagedAt(runs.positionOf(entry), fault)));
                            return;
                        }
                    }
                }
                reply.ok(Done.DONE, bytes.retain());
            } finally {
                bytes.release();
            }
        });
    }

    /** Runs {@code read} if the replica has {@code limit} bytes. */
    private void withFile(int limit, Reply<?> reply, FileRead read) {
        if (found == null) {
            reply.fail(id.missing());
            return;
        }
        try (ReplicaFile.Lease lease = found.file().lease()) {
            found.load(allocator);
            if (found.length() < limit) {
                reply.fail(id.shorterThan(limit, found.length()));
            } else {
                read.run(found, lease.file());
            }
        } catch (MalformedException e) {
            reply.fail(ErrorCode.DAMAGED.because(String.valueOf(e.getMessage())));
        } catch (IOException e) {
            reply.fail(found.onFailedRead(e));
        }
    }

    private <T> T lookUp(Replica replica, int limit, Lookup<T> lookup) throws IOException {
        ReplicaIndex index = replica.load(allocator);
        // An evicted index is loaded again, and the file may have lost entries since.
        if (replica.length() < limit) {
            throw new MalformedException(id.shorterThan(limit, replica.length()).message());
        }
        try {
            return lookup.in(index);
        } catch (MalformedException e) {
            return lookup.in(replica.rebuild(index, e, allocator));
        }
    }

    private void readChunks(Replica replica, DiskFile file, LaneSelection selection, Reply<ReadLane.Result> reply)
            throws IOException {
        Runs runs = selection.runs();
        ReadLane.Result result = new ReadLane.Result(selection.skipped());
        if (runs.bytes() == 0) {
            reply.ok(result);
            return;
        }
        ByteBuf bytes = allocator.ioBuffer(runs.bytes());
        try {
            runs.read(file, bytes);
            EntryChecksum checksum = new EntryChecksum();
            int entry = 0;
            for (; entry < runs.bytes(); entry += Entry.length(bytes, entry)) {
                String fault = checksum.fault(bytes, entry, bytes.writerIndex());
                if (fault != null || Entries.laneOf(bytes, entry) != selection.laneId()) {
                    String cause = Objects.requireNonNullElse(fault, "it is of another lane");
                    Failure damage = replica.report(id.damagedAt(runs.positionOf(entry), cause));
                    if (entry == 0) {
                        reply.fail(damage);
                        return;
                    }
                    break;
                }
            }
            reply.ok(result, bytes.writerIndex(entry).retain());
        } finally {
            bytes.release();
        }
    }

    private Failure damage(int position, Entries before) {
        return id.damagedAt(position, Objects.requireNonNullElse(before.fault(), "it is missing"));
    }
}
