package io.braid.internal.broker.recovery;

import io.braid.internal.broker.core.ReplicaReader;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.Replicate;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Fills every short replica up to its segment's length in the verdict, synced, before anyone may read that far. */
final class Settlement {
    private static final int COPY_BYTES = 1 << 20;

    private record Gap(FencedSegment fenced, int nodeId, int from, int to) {}

    private final Tenure tenure;
    private final Consumer<Failure> onFailure;
    private final ArrayDeque<Gap> gaps = new ArrayDeque<>();

    Settlement(Tenure tenure, List<FencedSegment> tail, Verdict verdict, Consumer<Failure> onFailure) {
        this.tenure = tenure;
        this.onFailure = onFailure;
        for (FencedSegment fenced : tail) {
            int length = verdict.length(fenced.segment().segmentId());
            for (int i = 0; i < fenced.replicas().size(); i++) {
                int held = fenced.replicas().get(i).length();
                if (held < length) {
                    gaps.add(new Gap(fenced, fenced.segment().replicas()[i], held, length));
                }
            }
        }
    }

    void run(Runnable onSettled) {
        Gap gap = gaps.poll();
        if (gap == null) {
            onSettled.run();
        } else {
            copy(gap, gap.from, () -> run(onSettled));
        }
    }

    private void copy(Gap gap, int position, Runnable onFilled) {
        if (position == gap.to) {
            onFilled.run();
            return;
        }
        long segmentId = gap.fenced.segment().segmentId();
        ReadEntries read = new ReadEntries(tenure.logId(), segmentId, position, gap.to, COPY_BYTES);
        BiConsumer<Done, ByteBuf> write = (done, entries) -> {
            int end = position + entries.readableBytes();
            Replicate request = new Replicate(tenure.logId(), tenure.epoch(), segmentId, position, end == gap.to, true);
            tenure.backup(gap.nodeId).call(request, entries, Reply.of(written -> copy(gap, end, onFilled), onFailure));
        };
        ReplicaReader.read(tenure, gap.fenced.holdersOf(gap.to), read, Reply.withPayload(write, onFailure));
    }
}
