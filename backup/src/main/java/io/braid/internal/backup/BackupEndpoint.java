package io.braid.internal.backup;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.Rows;
import io.braid.internal.protocol.message.AwaitSync;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.ListRows;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.ReadRanges;
import io.braid.internal.protocol.message.Replicate;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.RestoreReplica;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One core's way into the backup. It checks requests and hands them on, without a lock and without blocking. */
final class BackupEndpoint implements Endpoint {
    private static final int MAX_SEGMENTS_PER_FENCE = 65_536;

    private final Loop core;
    private final Storage storage;
    private final Logs logs;
    private final QueueBudget writes;
    private final QueueBudget reads;
    private final Supplier<@Nullable Restores> restores;
    private final EntryChecksum checksum = new EntryChecksum();
    private long readTurn;

    BackupEndpoint(
            Loop core,
            Storage storage,
            Logs logs,
            QueueBudget writes,
            QueueBudget reads,
            Supplier<@Nullable Restores> restores) {
        this.core = core;
        this.storage = storage;
        this.logs = logs;
        this.writes = writes;
        this.reads = reads;
        this.restores = restores;
    }

    @Override
    public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
        if (request instanceof Replicate replicate) {
            replicate(replicate, payload, reply.to(replicate));
            return;
        }
        payload.release();
        if (request instanceof Fence fence) {
            fence(fence, reply.to(fence));
        } else if (request instanceof AwaitSync await) {
            if (isValid(await.logId() >= 0 && await.length() >= 0, request, reply)) {
                logs.execute(
                        await.logId(),
                        log -> log.awaitSync(await, reply.to(await).on(core)));
            }
        } else if (request instanceof ReadEntries read) {
            if (isValid(read.position() >= 0 && read.limit() >= 0 && read.maxBytes() >= 0, request, reply)) {
                ReplicaId id = new ReplicaId(read.logId(), read.segmentId());
                int bytes = Math.min(read.maxBytes(), Math.max(0, read.limit() - read.position()));
                read(id, bytes, reply.to(read), (source, answer) -> source.readEntries(read, answer));
            }
        } else if (request instanceof ReadLane read) {
            if (isValid(read.limit() >= 0 && read.maxBytes() >= 0, request, reply)) {
                ReplicaId id = new ReplicaId(read.logId(), read.segmentId());
                int bytes = Math.min(read.maxBytes(), read.limit());
                read(id, bytes, reply.to(read), (source, answer) -> source.readLane(read, answer));
            }
        } else if (request instanceof ListRows list) {
            if (isValid(list.limit() >= 0 && list.from() >= 0, request, reply)) {
                ReplicaId id = new ReplicaId(list.logId(), list.segmentId());
                read(
                        id,
                        ListRows.PAGE_ROWS * Rows.BYTES,
                        reply.to(list),
                        (source, answer) -> source.listRows(list, answer));
            }
        } else if (request instanceof ReadRanges read) {
            readRanges(read, reply.to(read));
        } else if (request instanceof RestoreReplica restore) {
            if (isValid(restore.logId() >= 0 && restore.segmentId() > 0 && restore.length() > 0, request, reply)) {
                restore(restore, reply.to(restore));
            }
        } else {
            reply.fail(ErrorCode.UNSUPPORTED.because("A backup does not answer " + MessageType.of(request) + "."));
        }
    }

    private void replicate(Replicate request, ByteBuf payload, Reply<Done> reply) {
        int bytes = payload.readableBytes();
        ByteBuffer[] parts = payload.nioBuffers();
        Write write = new Write(request, payload, parts, Entries.verify(payload, parts, checksum));
        Failure refusal = refusal(write);
        if (refusal == null) {
            refusal = writes.take(bytes);
        }
        if (refusal != null) {
            payload.release();
            reply.fail(refusal);
            return;
        }
        Runnable release = () -> {
            payload.release();
            writes.giveBack(bytes);
        };
        logs.execute(request.logId(), log -> log.replicate(write, release, reply.on(core)));
    }

    private static @Nullable Failure refusal(Write write) {
        Replicate request = write.request();
        Entries entries = write.entries();
        if (request.logId() < 0 || (entries.count() > 0 && (request.segmentId() < 1 || request.position() < 0))) {
            return outOfRange(request);
        }
        if (entries.fault() != null) {
            return ErrorCode.CORRUPT_CHUNK.because("Entry " + entries.count() + " of a write to " + write.replicaId()
                    + " is not intact: " + entries.fault() + ".");
        }
        if (entries.count() == 0) {
            return null;
        }
        if (write.end() < 0) {
            return write.replicaId().failure(ErrorCode.LIMIT_EXCEEDED, "must stay under 2 GiB");
        }
        if (request.position() == 0 && entries.startOf(request.segmentId()) == null) {
            return write.replicaId().failure(ErrorCode.INVALID_REQUEST, "must begin with that segment's start entry");
        }
        return null;
    }

    /** A fence is never refused for a full queue: it is what stops the writes of a deposed broker. */
    private void fence(Fence request, Reply<Fence.Result> reply) {
        if (request.segmentIds().length > MAX_SEGMENTS_PER_FENCE) {
            reply.fail(ErrorCode.LIMIT_EXCEEDED.because("A fence may name " + MAX_SEGMENTS_PER_FENCE + " segments."));
        } else if (isValid(request.logId() >= 0, request, reply)) {
            logs.execute(request.logId(), log -> log.fence(request, reply.on(core)));
        }
    }

    private void readRanges(ReadRanges request, Reply<Done> reply) {
        int[] positions = request.positions();
        int[] lengths = request.lengths();
        boolean inRange = positions.length == lengths.length;
        long bytes = 0;
        for (int i = 0; inRange && i < positions.length; i++) {
            inRange = positions[i] >= 0 && lengths[i] >= Entry.HEADER_BYTES && positions[i] + lengths[i] > 0;
            bytes += lengths[i];
        }
        if (!isValid(inRange, request, reply)) {
            return;
        }
        if (bytes > (lengths.length == 1 ? Entry.MAX_BYTES : Limits.MAX_READ_BYTES)) {
            reply.fail(ErrorCode.LIMIT_EXCEEDED.because(
                    "A read may take " + Limits.MAX_READ_BYTES + " bytes or one entry, not " + bytes + " bytes."));
        } else {
            ReplicaId id = new ReplicaId(request.logId(), request.segmentId());
            read(id, (int) bytes, reply, (source, answer) -> source.readRanges(request, answer));
        }
    }

    private void restore(RestoreReplica request, Reply<RestoreReplica.Result> reply) {
        Restores started = restores.get();
        if (started == null) {
            reply.fail(ErrorCode.UNAVAILABLE.because("The backup is starting."));
        } else {
            started.submit(request, reply.on(core));
        }
    }

    private <R> void read(ReplicaId id, int wantedBytes, Reply<R> reply, BiConsumer<Reads, Reply<R>> read) {
        int bytes = Math.min(wantedBytes, Limits.MAX_READ_BYTES);
        Failure refusal = reads.take(bytes);
        if (refusal != null) {
            reply.fail(refusal);
            return;
        }
        // The bytes count until the core has them.
        Reply<R> answer = reply.on(outcome -> core.execute(() -> {
            reads.giveBack(bytes);
            outcome.run();
        }));
        storage.readers()
                .execute(
                        readTurn++,
                        reader -> read.accept(new Reads(storage.catalog(), id, reader.allocator()), answer));
    }

    private static boolean isValid(boolean inRange, Request<?> request, Reply<?> reply) {
        if (!inRange) {
            reply.fail(outOfRange(request));
        }
        return inRange;
    }

    private static Failure outOfRange(Request<?> request) {
        return ErrorCode.INVALID_REQUEST.because("An id, position or length is out of range in " + request + ".");
    }
}
