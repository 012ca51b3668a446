package io.braid.internal.client.producer;

import static java.util.Objects.requireNonNull;

import io.braid.internal.client.cluster.BrokerLink;
import io.braid.internal.client.cluster.ClientMeters;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Refusal;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** One request to a broker: gathers chunks, copies them into one buffer log by log, and hands out the answers. */
final class ProduceCall implements Reply<Produce.Result>, BrokerLink.Subject {
    /** The refusals of a chunk which say that this attempt did not store it. */
    private static final Set<ErrorCode> NOT_STORED = EnumSet.of(
            ErrorCode.OUT_OF_ORDER,
            ErrorCode.SEALED,
            ErrorCode.NOT_PERMITTED,
            ErrorCode.DISK_FULL,
            ErrorCode.CORRUPT_CHUNK,
            ErrorCode.INVALID_RECORDS,
            ErrorCode.RECORD_TOO_LARGE,
            ErrorCode.INVALID_REQUEST,
            ErrorCode.LIMIT_EXCEEDED,
            ErrorCode.UNSUPPORTED);

    private final BrokerQueue queue;
    private final ClientMeters meters;
    private final long sentNanos;
    private final List<PendingChunk> chunks;
    /** As of the sending: a lane that moves to another log meanwhile says nothing about this broker. */
    private final Map<Integer, String> streamsByLog = new TreeMap<>();

    private int bytes;

    ProduceCall(BrokerQueue queue, ClientMeters meters, long sentNanos, int expectedChunks) {
        this.chunks = new ArrayList<>(expectedChunks);
        this.meters = meters;
        this.sentNanos = sentNanos;
        this.queue = queue;
    }

    boolean hasRoomFor(PendingChunk chunk) {
        return chunks.isEmpty() || bytes + chunk.size() <= Limits.GATHERED_BYTES;
    }

    int chunkCount() {
        return chunks.size();
    }

    boolean hasOneRecord() {
        return chunks.size() == 1 && chunks.get(0).records() == 1;
    }

    long firstOpenedNanos() {
        return chunks.get(0).openedNanos();
    }

    void add(Lane lane, PendingChunk chunk) {
        chunk.lane = lane;
        chunks.add(chunk);
        bytes += chunk.size();
    }

    /** One call for each of the broker's connections that has some of the chunks. */
    Collection<ProduceCall> splitByPath(BrokerLink broker) {
        if (!broker.hasOwnPaths()) {
            return List.of(this);
        }
        Map<Integer, ProduceCall> parts = new TreeMap<>();
        for (PendingChunk chunk : chunks) {
            parts.computeIfAbsent(
                            broker.pathOf(laneOf(chunk).logId()),
                            path -> new ProduceCall(queue, meters, sentNanos, chunks.size() / broker.width()))
                    .add(laneOf(chunk), chunk);
        }
        return parts.values();
    }

    void send(BrokerLink broker, ByteBufAllocator allocator) {
        // The sort is stable, so each lane's chunks keep their order.
        chunks.sort(Comparator.comparingInt(chunk -> laneOf(chunk).logId()));
        ByteBuf payload = allocator.ioBuffer(bytes);
        List<Produce.Section> sections = new ArrayList<>();
        int index = 0;
        while (index < chunks.size()) {
            int logId = laneOf(chunks.get(index)).logId();
            streamsByLog.put(logId, laneOf(chunks.get(index)).streamName());
            int firstChunk = index;
            int firstByte = payload.writerIndex();
            for (; index < chunks.size() && laneOf(chunks.get(index)).logId() == logId; index++) {
                PendingChunk chunk = chunks.get(index);
                payload.writeBytes(chunk.bytes().array(), 0, chunk.size());
            }
            sections.add(new Produce.Section(logId, index - firstChunk, payload.writerIndex() - firstByte));
        }
        meters.sentBytes.add(bytes);
        broker.call(new Produce(sections), payload, this, this);
    }

    @Override
    public Map<Integer, String> streamsByLog() {
        return streamsByLog;
    }

    @Override
    public void ok(Produce.Result result, ByteBuf payload) {
        payload.release();
        long[] offsets = result.offsets();
        Iterator<Refusal> refusals = result.refusals().stream()
                .sorted(Comparator.comparingInt(Refusal::index))
                .iterator();
        Refusal refusal = new Refusal(0, 0, ErrorCode.INTERNAL.because("The broker's answer left out a chunk."));
        Failure unanswered = refusal.failure();
        for (int i = 0; i < chunks.size(); i++) {
            PendingChunk chunk = chunks.get(i);
            if (i < offsets.length && offsets[i] >= 0) {
                laneOf(chunk).onStored(chunk, offsets[i]);
                continue;
            }
            while (refusal.index() + refusal.count() <= i && refusals.hasNext()) {
                refusal = refusals.next();
            }
            meters.refusedChunks.increment();
            boolean covered = refusal.index() <= i && i < refusal.index() + refusal.count();
            Failure failure = covered ? refusal.failure() : unanswered;
            laneOf(chunk).onRefused(chunk, failure, !NOT_STORED.contains(failure.error()));
        }
        queue.onCallEnded(sentNanos, null);
    }

    @Override
    public void fail(Failure failure) {
        // A node that hangs up fails every pending call with one reason, also those that it had begun to carry out.
        boolean neverArrived = failure.is(ErrorCode.UNREACHABLE)
                || failure.is(ErrorCode.WRONG_CLUSTER)
                || failure.is(ErrorCode.NOT_AUTHENTICATED);
        for (PendingChunk chunk : chunks) {
            laneOf(chunk).onRefused(chunk, failure, !neverArrived);
        }
        meters.refusedChunks.add(chunks.size());
        queue.onCallEnded(sentNanos, failure);
    }

    private static Lane laneOf(PendingChunk chunk) {
        return requireNonNull(chunk.lane);
    }
}
