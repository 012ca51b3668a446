package io.braid.internal.broker.recovery;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Fences every backup of a log's open segments, those allocated ahead too, and gathers what they hold. */
final class Fencing {
    private final Tenure tenure;
    private final List<VirtualSegment> open;
    private final Consumer<Failure> onFailure;
    private final Map<Integer, Fence.Result> answers = new HashMap<>();
    private boolean failed;

    Fencing(Tenure tenure, List<VirtualSegment> open, Consumer<Failure> onFailure) {
        this.tenure = tenure;
        this.open = open;
        this.onFailure = onFailure;
    }

    void run(Consumer<List<FencedSegment>> onFenced) {
        long[] segmentIds = open.stream().mapToLong(VirtualSegment::segmentId).toArray();
        int[] backups = open.stream()
                .flatMapToInt(segment -> IntStream.of(segment.replicas()))
                .distinct()
                .toArray();
        if (backups.length == 0) {
            onFenced.accept(List.of());
        }
        for (int nodeId : backups) {
            tenure.backup(nodeId)
                    .call(
                            new Fence(tenure.logId(), tenure.epoch(), segmentIds),
                            answer -> {
                                answers.put(nodeId, answer);
                                if (answers.size() == backups.length) {
                                    onFenced.accept(IntStream.range(0, open.size())
                                            .mapToObj(this::fenced)
                                            .toList());
                                }
                            },
                            this::fail);
        }
    }

    private FencedSegment fenced(int index) {
        VirtualSegment segment = open.get(index);
        return new FencedSegment(
                segment,
                IntStream.of(segment.replicas())
                        .mapToObj(nodeId ->
                                requireNonNull(answers.get(nodeId)).replicas().get(index))
                        .toList());
    }

    private void fail(Failure failure) {
        if (!failed) {
            failed = true;
            onFailure.accept(failure);
        }
    }
}
