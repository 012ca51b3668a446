package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.Refusals;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.lane.OpenTransaction;
import io.braid.internal.broker.lane.ProducerState;
import io.braid.internal.broker.lane.Segment;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes producers' chunks for one log, in order: checks each, drops duplicates, and appends the rest. */
public final class Appender {
    /** Memory can come free without this log hearing of it: through another log, or when a socket lets go of it. */
    private static final int MEMORY_RETRY_MILLIS = 2;

    /** A small request can inflate to gigabytes, and the core has others to serve meanwhile. */
    private static final int MAX_INFLATED_BYTES_PER_TURN = 8 << 20;

    private static final Failure SEALED = ErrorCode.SEALED.because("The stream is sealed, and takes no more records.");
    private static final Failure FULL = ErrorCode.DISK_FULL.because(
            "Too few nodes have room on their disks. Delete or trim streams, shorten their retention, or add a node.");
    private static final Failure TOO_MANY_RANGES = ErrorCode.LIMIT_EXCEEDED.because(
            "The broker remembers as many open and aborted parts of lanes as it may. Trim or delete streams with many"
                    + " aborted transactions, or give them a retention.");

    private static final Failure KEYLESS =
            ErrorCode.INVALID_RECORDS.because("The stream has cleanup.policy=compact, so each record needs a key.");

    private final Tenure tenure;
    private final Core core;
    private final Lanes lanes;
    private final VirtualLog log;
    private final Enlistments enlistments;
    private final ArrayDeque<Section> waiting = new ArrayDeque<>();
    private long turnEndsAtInflatedBytes;
    private boolean retryScheduled;

    public Appender(Tenure tenure, Lanes lanes, VirtualLog log, Enlistments enlistments) {
        this.enlistments = enlistments;
        this.tenure = tenure;
        this.core = tenure.core();
        this.lanes = lanes;
        this.log = log;
        log.onProgress(this::drain);
        tenure.onEnd(() -> refuseWaiting(Tenure.notOwner(tenure.logId())));
    }

    /** Takes over {@code chunks}, which should be {@code count} of them. */
    public void append(ByteBuf chunks, int count, Reply<Produce.Result> reply) {
        if (!holdsExactly(chunks, count)) {
            chunks.release();
            reply.fail(ErrorCode.CORRUPT_CHUNK.because("The chunks' lengths do not add up to their section's."));
            return;
        }
        waiting.add(new Section(chunks, count, reply));
        if (waiting.size() == 1) {
            drain();
        }
    }

    private static boolean holdsExactly(ByteBuf chunks, int count) {
        int chunk = chunks.readerIndex();
        for (int i = 0; i < count; i++) {
            int left = chunks.writerIndex() - chunk;
            int length = left < Chunk.MIN_BYTES ? 0 : Entry.length(chunks, chunk);
            if (length < Chunk.MIN_BYTES || length > left) {
                return false;
            }
            chunk += length;
        }
        return chunk == chunks.writerIndex();
    }

    private void drain() {
        turnEndsAtInflatedBytes = core.validator().inflatedBytes() + MAX_INFLATED_BYTES_PER_TURN;
        Failure stall = log.stall();
        if (stall != null) {
            refuseWaiting(stall);
        }
        while (!waiting.isEmpty() && appendRest(waiting.element())) {
            Section section = waiting.remove();
            section.memory.release();
            // A duplicate waits too: its original may be among the unconfirmed, and may yet fail.
            log.whenDurable(Reply.of(done -> acknowledge(section), section.reply::fail));
        }
    }

    private void acknowledge(Section section) {
        Produce.Result result = new Produce.Result(section.offsets, section.refusals.toList(), section.stamps);
        enlistments.whenEnlisted(section.transactions, Reply.of(done -> section.reply.ok(result), section.reply::fail));
    }

    /** Returns false when it has to stop for room, or for the sake of others. */
    private boolean appendRest(Section section) {
        long nowMillis = core.loop().currentTimeMillis();
        long bytesBefore = log.appendedBytes();
        int chunksBefore = section.done;
        ByteBuf chunks = section.chunks;
        while (chunks.isReadable() && log.hasRoom() && isWithinTurn() && appendNext(section, nowMillis)) {
            chunks.skipBytes(Entry.length(chunks, chunks.readerIndex()));
            section.done++;
        }
        core.meters().chunks.increment(section.done - chunksBefore);
        core.meters().records.increment(section.uncountedRecords);
        section.uncountedRecords = 0;
        core.meters().bytes.increment((double) (log.appendedBytes() - bytesBefore));
        return !chunks.isReadable();
    }

    private boolean appendNext(Section section, long nowMillis) {
        ByteBuf chunks = section.chunks;
        int chunk = chunks.readerIndex();
        Lane lane = lanes.get(Chunk.laneId(chunks, chunk));
        if (section.validated <= section.done) {
            Failure invalid = validate(chunks, lane);
            if (invalid != null) {
                return section.refuse(invalid);
            }
            section.validated = section.done + 1;
            section.timestamp = core.validator().highestTimestamp();
        }
        if (lane == null) {
            return section.refuse(Lanes.UNKNOWN_LANE);
        }
        if (lane.isStopped()) {
            return section.refuse(Lanes.MOVED);
        }
        long producerId = Chunk.producerId(chunks, chunk);
        ProducerState producer = lane.producer(producerId);
        Failure misplaced = SequenceRules.fault(lane, producer, chunks, chunk);
        if (misplaced != null) {
            return section.refuse(misplaced);
        }
        if (producer == null && producerId >= 0 && !core.producerStates().hasRoom(1)) {
            return section.refuse(ErrorCode.UNAVAILABLE.because("The broker's core remembers "
                    + core.producerStates().limit() + " pairs of producer and lane, and has no room for more."
                    + " Keep producers open instead of making new ones."));
        }
        long original = SequenceRules.originalOffset(producer, chunks, chunk);
        long number = Chunk.transaction(chunks, chunk);
        TransactionId transaction = number == Chunk.NO_TRANSACTION ? null : new TransactionId(producerId, number);
        if (original >= 0) {
            join(section, transaction);
            core.meters().duplicates.increment();
            section.offsets[section.done] = original;
            return true;
        }
        if (lane.terms().sealed() || log.isFull()) {
            return section.refuse(lane.terms().sealed() ? SEALED : FULL);
        }
        if (transaction != null && !lanes.transactions().hasRoomFor(transaction, lane)) {
            return section.refuse(TOO_MANY_RANGES);
        }
        section.offsets[section.done] = lane.nextOffset();
        Segment segment = lanes.append(lane, chunks, chunk, section.timestamp, tenure.epoch(), nowMillis);
        if (segment == null) {
            retryAfter(MEMORY_RETRY_MILLIS);
            return false;
        }
        if (lane.terms().appendTime()) {
            section.stamps.add(new Produce.Stamp(section.done, lane.lastWriteMillis()));
        }
        section.uncountedRecords += Batch.recordCount(chunks, Chunk.batch(chunks, chunk));
        log.appendChunk(segment, Entry.length(chunks, chunk));
        join(section, transaction);
        return true;
    }

    private @Nullable Failure validate(ByteBuf chunks, @Nullable Lane lane) {
        int maxRecordBytes =
                lane == null ? Limits.MAX_RECORD_BYTES : lane.terms().maxRecordBytes();
        Failure invalid = core.validator().validate(chunks, chunks.readerIndex(), chunks.writerIndex(), maxRecordBytes);
        return invalid == null
                        && lane != null
                        && lane.terms().keyed()
                        && core.validator().hasKeylessRecord()
                ? KEYLESS
                : invalid;
    }

    /** Makes the section's answer wait for the log's enlistment. A duplicate's transaction may be over. */
    private void join(Section section, @Nullable TransactionId id) {
        OpenTransaction transaction = id == null ? null : lanes.transactions().find(id);
        List<OpenTransaction> joined = section.transactions;
        if (transaction != null && (joined.isEmpty() || joined.get(joined.size() - 1) != transaction)) {
            joined.add(transaction);
            enlistments.enlist(transaction);
        }
    }

    private boolean isWithinTurn() {
        if (core.validator().inflatedBytes() < turnEndsAtInflatedBytes) {
            return true;
        }
        retryAfter(1);
        return false;
    }

    private void retryAfter(int millis) {
        if (!retryScheduled) {
            retryScheduled = true;
            tenure.schedule(millis, () -> {
                retryScheduled = false;
                drain();
            });
        }
    }

    private void refuseWaiting(Failure failure) {
        while (!waiting.isEmpty()) {
            Section section = waiting.remove();
            section.memory.release();
            section.reply.fail(failure);
        }
    }

    /** One request's chunks for this log. The reader index of {@code chunks} is at chunk number {@code done}. */
    private static final class Section {
        final ByteBuf memory;
        final ByteBuf chunks;
        final Reply<Produce.Result> reply;
        final long[] offsets;
        final Refusals refusals = new Refusals();
        final List<Produce.Stamp> stamps = new ArrayList<>();
        final List<OpenTransaction> transactions = new ArrayList<>();
        int done;
        int validated;
        int uncountedRecords;
        long timestamp;

        Section(ByteBuf memory, int count, Reply<Produce.Result> reply) {
            this.memory = memory;
            // A slice makes a new NIO view for each checksum. This wrapper keeps one, and it is this core's alone.
            this.chunks = Unpooled.wrappedBuffer(memory.nioBuffer());
            this.reply = reply;
            this.offsets = new long[count];
        }

        boolean refuse(Failure failure) {
            offsets[done] = -1;
            refusals.add(done, 1, failure);
            return true;
        }
    }
}
