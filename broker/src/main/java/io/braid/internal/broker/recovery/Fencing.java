package io.braid.internal.broker.recovery;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Fences the backups of a log's open segments, those allocated ahead too, until their answers allow a verdict.
 *
 * <p>It then waits a moment longer for backups that are up: each further answer is a copy that needs no repair.
 */
final class Fencing {
    private static final int STRAGGLER_MILLIS = 200;

    private final Tenure tenure;
    private final Durability durability;
    private final List<FencedSegment> tail;
    private final Consumer<List<FencedSegment>> onFenced;
    private final Consumer<Failure> onFailure;
    private final Set<Integer> awaited = new TreeSet<>();
    private Failure lastFailure = ErrorCode.UNAVAILABLE.because("No backup has answered.");
    private boolean patient = true;
    private boolean over;

    Fencing(
            Tenure tenure,
            Durability durability,
            List<VirtualSegment> open,
            Consumer<List<FencedSegment>> onFenced,
            Consumer<Failure> onFailure) {
        this.tenure = tenure;
        this.durability = durability;
        this.tail = open.stream()
                .map(segment -> new FencedSegment(segment, new TreeMap<>()))
                .toList();
        this.onFenced = onFenced;
        this.onFailure = onFailure;
    }

    void run() {
        Fence fence = new Fence(
                tenure.logId(),
                tenure.epoch(),
                tail.stream().mapToLong(FencedSegment::id).toArray());
        tail.forEach(fenced -> IntStream.of(fenced.segment().replicas()).forEach(awaited::add));
        for (int nodeId : awaited) {
            tenure.backup(nodeId).call(fence, answer -> onAnswer(nodeId, answer), failure -> {
                lastFailure = failure;
                awaited.remove(nodeId);
                decide();
            });
        }
        tenure.schedule(STRAGGLER_MILLIS, () -> {
            patient = false;
            decide();
        });
        decide();
    }

    private void onAnswer(int nodeId, Fence.Result answer) {
        for (int i = 0; i < tail.size() && !over; i++) {
            if (IntStream.of(tail.get(i).segment().replicas()).anyMatch(replica -> replica == nodeId)) {
                tail.get(i).answers().put(nodeId, answer.replicas().get(i));
            }
        }
        awaited.remove(nodeId);
        decide();
    }

    private void decide() {
        if (over || (patient && !awaited.stream().allMatch(tenure.core().peers()::isDown))) {
            return;
        }
        if (Verdict.of(tail, durability) != null) {
            over = true;
            onFenced.accept(tail);
        } else if (awaited.isEmpty()) {
            over = true;
            onFailure.accept(lastFailure);
        }
    }
}
