package io.braid.internal.flink.source;

import static java.util.Objects.requireNonNull;

import io.braid.client.LaneRange;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.IoThread;
import io.braid.internal.client.consumer.Addition;
import io.braid.internal.client.consumer.BraidConsumer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a reader's splits in its consumer. A consumer reads a lane once, so the splits of one lane take turns. Owned by
 * the task's thread, and never waits.
 */
final class OpenSplits {
    /** Hears what becomes of splits. */
    interface Listener {
        /** The split's stream no longer exists. Unless this throws, the split is finished. */
        void onDeleted(OpenSplit split);

        void onFinished(OpenSplit split);
    }

    private final BraidConsumer consumer;
    private final Listener listener;
    private final Runnable onAnswer;
    private final Map<String, OpenSplit> byId = new ConcurrentHashMap<>();

    /** The first of each queue has the turn. */
    private final Map<StreamLane, ArrayDeque<OpenSplit>> byLane = new HashMap<>();

    private final Map<Long, Set<OpenSplit>> readingByStreamId = new HashMap<>();

    /** The splits whose turn has come, and which are not being looked up yet. */
    private final List<OpenSplit> due = new ArrayList<>();

    private @Nullable Lookup lookup;

    private record Lookup(List<OpenSplit> splits, CompletableFuture<Addition> answer) {}

    /** {@code onAnswer} is run, on any thread, when {@link #advance} has something to do. */
    OpenSplits(BraidConsumer consumer, Listener listener, Runnable onAnswer) {
        this.consumer = consumer;
        this.listener = listener;
        this.onAnswer = onAnswer;
    }

    void add(LaneSplit split) {
        OpenSplit open = new OpenSplit(split);
        if (byId.putIfAbsent(open.id, open) != null) {
            throw new IllegalStateException("The split " + open.id + " has been assigned twice.");
        }
        ArrayDeque<OpenSplit> queue = byLane.computeIfAbsent(split.lane(), lane -> new ArrayDeque<>(1));
        queue.add(open);
        if (queue.size() == 1) {
            due.add(open);
        }
    }

    /** For any thread. */
    Collection<OpenSplit> all() {
        return byId.values();
    }

    /** The split whose turn it is. */
    OpenSplit in(StreamLane lane) {
        return requireNonNull(byLane.get(lane)).getFirst();
    }

    /** Finishes the splits that have ended, and starts those whose turn has come. */
    void advance() {
        if (lookup != null && lookup.answer().isDone()) {
            Lookup answered = lookup;
            lookup = null;
            start(answered.splits(), IoThread.join(answered.answer()));
        }
        finish(consumer.endedLanes().stream().map(this::in).toList(), false);
        if (lookup == null && !due.isEmpty()) {
            List<LaneRange> ranges = due.stream()
                    .map(open -> new LaneRange(open.lane(), open.offset(), open.split.stopOffset()))
                    .toList();
            lookup = new Lookup(List.copyOf(due), consumer.lookUpRangesAsync(ranges));
            lookup.answer().whenComplete((found, thrown) -> onAnswer.run());
            due.clear();
        }
    }

    /** The splits that are not being read find out when their turn comes. */
    void onDeleted(long streamId) {
        finish(List.copyOf(readingByStreamId.getOrDefault(streamId, Set.of())), true);
    }

    void setPaused(Collection<String> splitIds, boolean paused) {
        List<StreamLane> lanes = new ArrayList<>();
        for (String id : splitIds) {
            OpenSplit open = byId.get(id);
            if (open != null) {
                open.paused = paused;
                if (open.reading) {
                    lanes.add(open.lane());
                }
            }
        }
        if (paused) {
            consumer.pause(lanes);
        } else {
            consumer.resume(lanes);
        }
    }

    /** The consumer's position may be further than the last record, past aborted or lost ones. */
    long position(OpenSplit open) {
        if (open.reading) {
            open.moveTo(consumer.position(open.lane()));
        }
        return open.offset();
    }

    private void start(List<OpenSplit> splits, Addition addition) {
        Map<StreamLane, StreamInfo> streams = consumer.add(addition);
        List<OpenSplit> deleted = new ArrayList<>();
        for (OpenSplit open : splits) {
            StreamInfo stream = streams.get(open.lane());
            open.reading = stream != null;
            if (stream != null && stream.id() == open.split.streamId()) {
                readingByStreamId
                        .computeIfAbsent(stream.id(), id -> new HashSet<>(2))
                        .add(open);
            } else {
                deleted.add(open);
            }
        }
        finish(deleted, true);
        consumer.pause(splits.stream()
                .filter(open -> open.reading && open.paused)
                .map(OpenSplit::lane)
                .toList());
    }

    private void finish(List<OpenSplit> splits, boolean deleted) {
        if (splits.isEmpty()) {
            return;
        }
        splits.forEach(this::position);
        if (deleted) {
            splits.forEach(listener::onDeleted);
        }
        consumer.remove(splits.stream()
                .filter(open -> open.reading)
                .map(OpenSplit::lane)
                .toList());
        for (OpenSplit open : splits) {
            open.reading = false;
            byId.remove(open.id);
            Set<OpenSplit> siblings = readingByStreamId.get(open.split.streamId());
            if (siblings != null && siblings.remove(open) && siblings.isEmpty()) {
                readingByStreamId.remove(open.split.streamId());
            }
            ArrayDeque<OpenSplit> queue = requireNonNull(byLane.get(open.lane()));
            queue.removeFirst();
            if (queue.isEmpty()) {
                byLane.remove(open.lane());
            } else {
                due.add(queue.getFirst());
            }
            listener.onFinished(open);
        }
    }
}
