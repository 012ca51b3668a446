package io.braid.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Refusal;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** Lanes in memory, behind the rules that {@link Produce} and {@link Fetch} state. */
final class ScriptedBroker {
    private static final Failure UNKNOWN_LANE = ErrorCode.UNKNOWN_LANE.because("No such lane here.");

    /** Refuses the chunks for which it has a failure. */
    Function<ByteBuf, Failure> chunkRefusal = chunk -> null;
    /** While set, chunks are stored but the answers are kept in {@link #heldAnswers}. */
    boolean holdAnswers;

    final List<Runnable> heldAnswers = new ArrayList<>();
    final Map<Long, Session> sessions = new LinkedHashMap<>();
    long fetchedBytes;

    /** Whether a fetch that meets a gap between chunks is told that they are lost. */
    boolean gapsAreLosses;

    private final Loop loop;
    private final Map<Long, List<ByteBuf>> lanes = new LinkedHashMap<>();
    private final EntryChecksum checksum = new EntryChecksum();

    static final class Session {
        final Map<Long, Long> offsets = new LinkedHashMap<>();
        int sequence;
        int maxBytes;
        Reply<Fetch.Result> waiting;
    }

    ScriptedBroker(Loop loop) {
        this.loop = loop;
    }

    void addLane(long laneId) {
        lanes.put(laneId, new ArrayList<>());
    }

    void removeLanes(long streamId) {
        lanes.keySet().removeIf(laneId -> LaneId.streamId(laneId) == streamId);
        answerFetches();
    }

    List<ByteBuf> chunks(long laneId) {
        return lanes.get(laneId);
    }

    List<String> values(long laneId) {
        return chunks(laneId).stream()
                .flatMap(chunk -> TestChunks.values(chunk).stream())
                .toList();
    }

    /** Stores a chunk whose timestamp is its offset. */
    ByteBuf store(long laneId, long offset, String... values) {
        ByteBuf chunk = TestChunks.stored(laneId, offset, offset, values);
        chunks(laneId).add(chunk);
        loop.execute(this::answerFetches);
        return chunk;
    }

    void releaseAnswers() {
        holdAnswers = false;
        heldAnswers.forEach(loop::execute);
        heldAnswers.clear();
    }

    void produce(Produce produce, ByteBuf payload, Reply<Produce.Result> reply) {
        long[] offsets = new long
                [produce.sections().stream().mapToInt(Produce.Section::chunks).sum()];
        List<Refusal> refusals = new ArrayList<>();
        int index = 0;
        for (Produce.Section section : produce.sections()) {
            ByteBuf chunks = payload.readSlice(section.bytes());
            for (int i = 0; i < section.chunks(); i++, index++) {
                ByteBuf chunk = Unpooled.copiedBuffer(chunks.readSlice(Entry.length(chunks, chunks.readerIndex())));
                assertThat(checksum.fault(chunk, 0, chunk.writerIndex())).isNull();
                assertThat(ScriptedCluster.logOf(Chunk.laneId(chunk, 0))).isEqualTo(section.logId());
                Failure failure = lanes.containsKey(Chunk.laneId(chunk, 0)) ? chunkRefusal.apply(chunk) : UNKNOWN_LANE;
                offsets[index] = failure == null ? append(chunk) : -1;
                if (offsets[index] < 0) {
                    refusals.add(new Refusal(
                            index, 1, failure != null ? failure : ErrorCode.OUT_OF_ORDER.because("Out of order.")));
                }
            }
            assertThat(chunks.isReadable()).isFalse();
        }
        heldAnswers.add(() -> reply.ok(new Produce.Result(offsets, refusals)));
        if (!holdAnswers) {
            releaseAnswers();
        }
        answerFetches();
    }

    void fetch(Fetch fetch, Reply<Fetch.Result> reply) {
        Session session = fetch.sequence() == 0 ? new Session() : sessions.get(fetch.sessionId());
        if (session == null || session.sequence++ != fetch.sequence()) {
            reply.fail(ErrorCode.SESSION_LOST.because("No such session."));
            return;
        }
        if (session.waiting != null) {
            session.waiting.ok(new Fetch.Result(List.of()));
        }
        for (int i = 0; i < fetch.laneIds().length; i++) {
            session.offsets.put(fetch.laneIds()[i], fetch.offsets()[i]);
        }
        session.offsets.values().removeIf(offset -> offset == Fetch.REMOVE || fetch.maxBytes() == 0);
        session.waiting = reply;
        session.maxBytes = fetch.maxBytes();
        sessions.put(fetch.sessionId(), session);
        answer(session, fetch.waitMillis() == 0);
        loop.schedule(
                TimeUnit.MILLISECONDS.toNanos(fetch.waitMillis()), () -> answer(session, session.waiting == reply));
    }

    FindOffsets.Result find(FindOffsets find) {
        long[] offsets = Arrays.stream(find.laneIds())
                .map(laneId -> chunks(laneId).stream()
                        .filter(chunk ->
                                find.timestamp() != FindOffsets.LATEST && find.timestamp() != FindOffsets.STABLE)
                        .filter(chunk -> Chunk.highestTimestamp(chunk, 0) >= find.timestamp())
                        .mapToLong(chunk -> Chunk.baseOffset(chunk, 0))
                        .findFirst()
                        .orElse(end(laneId)))
                .toArray();
        return new FindOffsets.Result(offsets, List.of());
    }

    /** Returns the chunk's offset, or -1 when it is out of order. */
    private long append(ByteBuf chunk) {
        long laneId = Chunk.laneId(chunk, 0);
        int batch = Chunk.ENVELOPE_BYTES;
        int sequence = Batch.baseSequence(chunk, batch);
        int expected = 0;
        for (ByteBuf stored : chunks(laneId)) {
            if (Batch.producerId(stored, batch) == Batch.producerId(chunk, batch)) {
                if (Batch.baseSequence(stored, batch) == sequence) {
                    return Chunk.baseOffset(stored, 0);
                }
                expected = Batch.baseSequence(stored, batch) + Batch.recordCount(stored, batch);
            }
        }
        if (sequence < expected || (sequence != expected && sequence != Chunk.lowestUnacknowledged(chunk, 0))) {
            return -1;
        }
        Batch.stamp(chunk, batch, end(laneId), 1);
        checksum.seal(chunk, 0);
        chunks(laneId).add(chunk);
        return Chunk.baseOffset(chunk, 0);
    }

    private long end(long laneId) {
        List<ByteBuf> chunks = chunks(laneId);
        return chunks.isEmpty() ? 0 : Chunk.nextOffset(chunks.get(chunks.size() - 1), 0);
    }

    private void answerFetches() {
        List.copyOf(sessions.values()).forEach(session -> answer(session, false));
    }

    private void answer(Session session, boolean evenIfEmpty) {
        if (session.waiting == null) {
            return;
        }
        ByteBuf payload = Unpooled.buffer();
        List<Fetch.LaneFailure> failures = new ArrayList<>();
        for (long laneId : List.copyOf(session.offsets.keySet())) {
            if (!lanes.containsKey(laneId) || session.offsets.get(laneId) > end(laneId)) {
                failures.add(new Fetch.LaneFailure(
                        laneId,
                        lanes.containsKey(laneId)
                                ? ErrorCode.OFFSET_OUT_OF_RANGE.because("Past the end.")
                                : UNKNOWN_LANE,
                        0));
                session.offsets.remove(laneId);
                continue;
            }
            for (ByteBuf chunk : chunks(laneId)) {
                if (Chunk.nextOffset(chunk, 0) > session.offsets.get(laneId)
                        && payload.readableBytes() < session.maxBytes) {
                    if (gapsAreLosses && Chunk.baseOffset(chunk, 0) > session.offsets.get(laneId)) {
                        failures.add(new Fetch.LaneFailure(
                                laneId, ErrorCode.DATA_LOST.because("Lost."), Chunk.baseOffset(chunk, 0)));
                        session.offsets.remove(laneId);
                        break;
                    }
                    payload.writeBytes(chunk, 0, chunk.writerIndex());
                    session.offsets.put(laneId, Chunk.nextOffset(chunk, 0));
                }
            }
        }
        if (evenIfEmpty || payload.isReadable() || !failures.isEmpty()) {
            fetchedBytes += payload.readableBytes();
            session.waiting.ok(new Fetch.Result(failures), payload);
            session.waiting = null;
        }
        sessions.values().removeIf(each -> each.offsets.isEmpty());
    }
}
