package io.braid.internal.broker.recovery;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.core.ReplicaReader;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.Replicate;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.agrona.collections.IntArrayList;

/**
 * Brings each segment of a verdict, synced, onto enough backups before anyone may read that far. It fills up the short
 * replicas that answered, and makes new ones when those are fewer than the log needs.
 */
final class Settlement {
    private static final int COPY_BYTES = 1 << 20;

    private final Tenure tenure;
    private final WatchLogs.Assignment terms;
    private final int[] spareBackups;
    private final Consumer<List<AdvanceLog.Seal>> onSettled;
    private final Consumer<Failure> onFailure;

    Settlement(
            Tenure tenure,
            WatchLogs.Assignment terms,
            int[] spareBackups,
            Consumer<List<AdvanceLog.Seal>> onSettled,
            Consumer<Failure> onFailure) {
        this.tenure = tenure;
        this.terms = terms;
        this.spareBackups = spareBackups;
        this.onSettled = onSettled;
        this.onFailure = onFailure;
    }

    void run(List<FencedSegment> tail) {
        Verdict verdict = Verdict.of(tail, terms.durability());
        if (verdict == null) {
            onFailure.accept(ErrorCode.UNAVAILABLE.because("Its end is damaged on every replica that is up."));
        } else {
            settleNext(tail, verdict.rulings().iterator(), new ArrayList<>());
        }
    }

    private void settleNext(List<FencedSegment> tail, Iterator<Verdict.Ruling> rulings, List<AdvanceLog.Seal> seals) {
        while (rulings.hasNext()) {
            Verdict.Ruling ruling = rulings.next();
            Consumer<int[]> seal = holders ->
                    seals.add(new AdvanceLog.Seal(ruling.fenced().id(), ruling.length(), holders, ruling.lossy()));
            if (ruling.length() > 0) {
                new Filling(ruling, seal.andThen(holders -> settleNext(tail, rulings, seals)), () -> run(tail))
                        .fillNext();
                return;
            }
            seal.accept(new int[0]);
        }
        onSettled.accept(seals);
    }

    /** The copying for one segment, to one backup after the other. */
    private final class Filling {
        private final FencedSegment fenced;
        private final int length;
        private final Consumer<int[]> onFilled;
        private final Runnable onShortened;
        private final IntArrayList holders = new IntArrayList();
        private final ArrayDeque<Integer> shorter = new ArrayDeque<>();
        private final ArrayDeque<Integer> others = new ArrayDeque<>();

        /** A replica that cannot be filled up is tried once more from its start, as the last resort. */
        private final Set<Integer> startedOver = new HashSet<>();

        Filling(Verdict.Ruling ruling, Consumer<int[]> onFilled, Runnable onShortened) {
            this.fenced = ruling.fenced();
            this.length = ruling.length();
            this.onFilled = onFilled;
            this.onShortened = onShortened;
            fenced.answers().forEach((nodeId, answer) -> (answer.length() >= length ? holders : shorter).add(nodeId));
            IntStream.of(spareBackups)
                    .filter(nodeId -> !fenced.answers().containsKey(nodeId))
                    .forEach(others::add);
        }

        void fillNext() {
            if (!shorter.isEmpty()) {
                int nodeId = shorter.remove();
                copy(nodeId, requireNonNull(fenced.answers().get(nodeId)).length());
            } else if (holders.size() >= terms.minReplicas()) {
                onFilled.accept(holders.toIntArray());
            } else if (!others.isEmpty()) {
                copy(others.remove(), 0);
            } else {
                onFailure.accept(ErrorCode.UNAVAILABLE.because("Its end needs " + terms.minReplicas()
                        + " copies, and only " + holders.size() + " can be made."));
            }
        }

        private void copy(int nodeId, int position) {
            if (position == length) {
                holders.addInt(nodeId);
                fillNext();
                return;
            }
            BiConsumer<Done, ByteBuf> write = (done, entries) -> {
                int end = position + entries.readableBytes();
                Replicate request =
                        new Replicate(tenure.logId(), tenure.epoch(), fenced.id(), position, end == length, true);
                Consumer<Failure> onRefused = failure -> {
                    if (fenced.answers().containsKey(nodeId) && startedOver.add(nodeId)) {
                        others.add(nodeId);
                    }
                    fillNext();
                };
                tenure.backup(nodeId).call(request, entries, Reply.of(written -> copy(nodeId, end), onRefused));
            };
            Consumer<Failure> onUnread = failure -> {
                if (failure.is(ErrorCode.DAMAGED)) {
                    fenced.onUnreadable(position);
                    onShortened.run();
                } else {
                    onFailure.accept(failure);
                }
            };
            ReadEntries read = new ReadEntries(tenure.logId(), fenced.id(), position, length, COPY_BYTES);
            ReplicaReader.read(tenure, fenced.holdersOf(position + 1), read, Reply.withPayload(write, onUnread));
        }
    }
}
