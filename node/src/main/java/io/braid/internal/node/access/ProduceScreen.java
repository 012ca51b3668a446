package io.braid.internal.node.access;

import io.braid.internal.broker.core.Refusals;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Refusal;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.agrona.collections.IntArrayList;

/** Takes out of a produce request the chunks that its user may not write, and lets the others through. */
final class ProduceScreen implements Verdict<Produce.Result> {
    private static final Failure MALFORMED =
            ErrorCode.CORRUPT_CHUNK.because("The chunks' lengths do not add up to their sections'.");

    private final Produce request;

    /** By the chunk's index. */
    private final NavigableMap<Integer, Failure> refused = new TreeMap<>();

    private int chunks;

    private ProduceScreen(Produce request) {
        this.request = request;
    }

    /** The walk must meet exactly the chunks that the broker will, or one could hide inside another. */
    static Verdict<Produce.Result> judge(Check check, Produce request, ByteBuf payload) {
        ProduceScreen screen = new ProduceScreen(request);
        int chunk = payload.readerIndex();
        for (Produce.Section section : request.sections()) {
            long end = (long) chunk + section.bytes();
            for (int i = 0; i < section.chunks(); i++) {
                long left = Math.min(end, payload.writerIndex()) - chunk;
                int length = left < Chunk.MIN_BYTES ? 0 : Entry.length(payload, chunk);
                if (length < Chunk.MIN_BYTES
                        || length > left
                        || Entry.headerLength(payload, chunk) != Chunk.ENVELOPE_BYTES) {
                    return Verdict.refused(MALFORMED);
                }
                screen.take(check, payload, chunk);
                chunk += length;
            }
            if (chunk != end || screen.chunks > Limits.MAX_CHUNKS_PER_REQUEST) {
                return Verdict.refused(chunk != end ? MALFORMED : Refusals.TOO_MANY_CHUNKS);
            }
        }
        return screen.refused.isEmpty() ? Verdict.of(request, null) : screen;
    }

    private void take(Check check, ByteBuf payload, int chunk) {
        Failure refusal = check.onLane(Grant.Action.WRITE, Chunk.laneId(payload, chunk));
        if (refusal == null && Chunk.transaction(payload, chunk) != Chunk.NO_TRANSACTION) {
            refusal = check.onProducer(Chunk.producerId(payload, chunk));
        }
        if (refusal != null) {
            refused.put(chunks, refusal);
        }
        chunks++;
    }

    @Override
    public void carryOut(Endpoint next, ByteBuf payload, Reply<Produce.Result> reply) {
        ByteBuf kept = payload.alloc().ioBuffer(payload.readableBytes());
        List<Produce.Section> sections = new ArrayList<>();
        IntArrayList indexes = new IntArrayList();
        int index = 0;
        for (Produce.Section section : request.sections()) {
            int chunksBefore = indexes.size();
            int bytesBefore = kept.writerIndex();
            for (int end = index + section.chunks(); index < end; index++) {
                ByteBuf chunk = payload.readSlice(Entry.length(payload, payload.readerIndex()));
                if (!refused.containsKey(index)) {
                    kept.writeBytes(chunk);
                    indexes.addInt(index);
                }
            }
            if (indexes.size() > chunksBefore) {
                sections.add(new Produce.Section(
                        section.logId(), indexes.size() - chunksBefore, kept.writerIndex() - bytesBefore));
            }
        }
        payload.release();
        if (sections.isEmpty()) {
            kept.release();
            reply.ok(whole(indexes, new Produce.Result(new long[0], List.of())));
        } else {
            next.call(new Produce(sections), kept, Reply.of(result -> reply.ok(whole(indexes, result)), reply::fail));
        }
    }

    /** {@code indexes} has the place in the whole request of each chunk in {@code part}. */
    private Produce.Result whole(IntArrayList indexes, Produce.Result part) {
        long[] offsets = new long[chunks];
        Arrays.fill(offsets, -1);
        for (int i = 0; i < indexes.size(); i++) {
            offsets[indexes.getInt(i)] = part.offsets()[i];
        }
        for (Refusal refusal : part.refusals()) {
            for (int i = refusal.index(); i < refusal.index() + refusal.count(); i++) {
                refused.put(indexes.getInt(i), refusal.failure());
            }
        }
        Refusals refusals = new Refusals();
        refused.forEach((index, failure) -> refusals.add(index, 1, failure));
        return new Produce.Result(
                offsets,
                refusals.toList(),
                part.stamps().stream()
                        .map(stamp -> new Produce.Stamp(indexes.getInt(stamp.index()), stamp.timestamp()))
                        .toList());
    }
}
