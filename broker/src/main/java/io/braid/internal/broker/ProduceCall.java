package io.braid.internal.broker;

import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.Refusals;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Refusal;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** One produce request: hands each core its sections in one message, and joins their answers into one response. */
final class ProduceCall {
    private final Cores cores;
    private final int origin;
    private final Reply<Produce.Result> reply;
    private final List<Refusal> refusals = new ArrayList<>();
    private final List<Produce.Stamp> stamps = new ArrayList<>();
    private final long[] offsets;
    private final Core core;
    private final long startNanos;
    private int unanswered;

    private ProduceCall(Cores cores, int origin, int chunks, Reply<Produce.Result> reply) {
        this.cores = cores;
        this.origin = origin;
        this.offsets = new long[chunks];
        this.reply = reply;
        this.core = cores.get(origin).core();
        this.startNanos = core.loop().nanoTime();
    }

    /** Called on core {@code origin}. Takes over {@code payload}. */
    static void start(Cores cores, int origin, Produce request, ByteBuf payload, Reply<Produce.Result> reply) {
        long chunks = 0;
        long bytes = 0;
        boolean possible = !request.sections().isEmpty();
        for (Produce.Section section : request.sections()) {
            possible &= section.chunks() > 0 && section.chunks() <= section.bytes() / Chunk.MIN_BYTES;
            chunks += section.chunks();
            bytes += section.bytes();
        }
        if (!possible || bytes != payload.readableBytes()) {
            reply.fail(ErrorCode.INVALID_REQUEST.because("The request's sections do not describe its payload."));
        } else if (chunks > Limits.MAX_CHUNKS_PER_REQUEST) {
            reply.fail(Refusals.TOO_MANY_CHUNKS);
        } else {
            new ProduceCall(cores, origin, (int) chunks, reply).split(request.sections(), payload);
        }
        payload.release();
    }

    private void split(List<Produce.Section> sections, ByteBuf payload) {
        unanswered = sections.size();
        Map<Integer, List<Runnable>> byCore = new TreeMap<>();
        int firstChunk = 0;
        for (Produce.Section section : sections) {
            ByteBuf chunks = payload.readRetainedSlice(section.bytes());
            Reply<Produce.Result> answer = answerFor(firstChunk, section.chunks());
            if (cores.hold(origin).isOn(section.logId())) {
                cores.hold(origin).keep(() -> {
                    int owner = cores.ownerOf(section.logId(), origin);
                    cores.run(origin, owner, append(owner, section, chunks, answer));
                });
            } else {
                int owner = cores.ownerOf(section.logId(), origin);
                byCore.computeIfAbsent(owner, key -> new ArrayList<>()).add(append(owner, section, chunks, answer));
            }
            firstChunk += section.chunks();
        }
        byCore.forEach((owner, work) -> cores.run(origin, owner, () -> work.forEach(Runnable::run)));
    }

    private Runnable append(int owner, Produce.Section section, ByteBuf chunks, Reply<Produce.Result> answer) {
        Reply<Produce.Result> fromOwner = cores.replyFrom(owner, origin, answer);
        return () -> cores.get(owner).produce(section, chunks, fromOwner);
    }

    private Reply<Produce.Result> answerFor(int firstChunk, int chunks) {
        return Reply.of(
                result -> {
                    System.arraycopy(result.offsets(), 0, offsets, firstChunk, chunks);
                    for (Refusal refusal : result.refusals()) {
                        refusals.add(new Refusal(firstChunk + refusal.index(), refusal.count(), refusal.failure()));
                    }
                    for (Produce.Stamp stamp : result.stamps()) {
                        stamps.add(new Produce.Stamp(firstChunk + stamp.index(), stamp.timestamp()));
                    }
                    answered();
                },
                failure -> {
                    Arrays.fill(offsets, firstChunk, firstChunk + chunks, -1);
                    refusals.add(new Refusal(firstChunk, chunks, failure));
                    answered();
                });
    }

    private void answered() {
        if (--unanswered == 0) {
            refusals.sort(Comparator.comparingInt(Refusal::index));
            core.meters().produceTime.record(core.loop().nanoTime() - startNanos, TimeUnit.NANOSECONDS);
            refusals.forEach(refusal -> core.meters().refusedChunks.increment(refusal.count()));
            reply.ok(new Produce.Result(offsets, refusals, stamps));
        }
    }
}
