package io.braid.internal.flink.source;

import static java.util.Objects.requireNonNull;

import io.braid.client.Admin;
import io.braid.client.Position;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.IoThread;
import io.braid.internal.client.consumer.BraidConsumer;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;
import org.apache.flink.metrics.ThreadSafeSimpleCounter;
import org.apache.flink.util.concurrent.ExecutorThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Commits the positions of completed checkpoints to a consumer group, on a thread of its own. A job is restored from
 * its own state, so a failure here is only reported, and the next checkpoint makes up for it.
 */
final class PositionCommitter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PositionCommitter.class);
    private static final long LAST_COMMIT_SECONDS = 10;

    private final Admin admin;
    private final BraidConsumer consumer;
    private final String consumerGroup;
    private final Counter succeeded;
    private final Counter failed;
    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(new ExecutorThreadFactory("braid-source-commits"));

    /** Owned by the task's thread. */
    private final NavigableMap<Long, List<LaneSplit>> byCheckpoint = new TreeMap<>();

    /** Finished splits at their last offsets, until those are committed. */
    private final Set<LaneSplit> finished = ConcurrentHashMap.newKeySet();

    private final AtomicReference<@Nullable List<LaneSplit>> newest = new AtomicReference<>();

    /** Owned by the committing thread. */
    private Set<LaneSplit> committed = Set.of();

    /** {@code consumer} is only asked to look lanes up. */
    PositionCommitter(Admin admin, BraidConsumer consumer, String consumerGroup, MetricGroup metrics) {
        this.admin = admin;
        this.consumer = consumer;
        this.consumerGroup = consumerGroup;
        this.succeeded = metrics.counter("commitsSucceeded", new ThreadSafeSimpleCounter());
        this.failed = metrics.counter("commitsFailed", new ThreadSafeSimpleCounter());
    }

    void onFinished(LaneSplit rest) {
        finished.add(rest);
    }

    void onSnapshot(long checkpointId, List<LaneSplit> state) {
        byCheckpoint.put(
                checkpointId, Stream.concat(finished.stream(), state.stream()).toList());
    }

    void onAborted(long checkpointId) {
        byCheckpoint.remove(checkpointId);
    }

    void onCompleted(long checkpointId) {
        Map.Entry<Long, List<LaneSplit>> completed = byCheckpoint.floorEntry(checkpointId);
        if (completed != null && newest.getAndSet(completed.getValue()) == null) {
            thread.execute(this::commit);
        }
        byCheckpoint.headMap(checkpointId, true).clear();
    }

    /** Gives the commit of a final checkpoint or savepoint some time. */
    @Override
    public void close() {
        thread.shutdown();
        try {
            if (!thread.awaitTermination(LAST_COMMIT_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("The consumer group '{}' may lack the last checkpoint's positions.", consumerGroup);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void commit() {
        List<LaneSplit> splits = requireNonNull(newest.getAndSet(null));
        try {
            List<Position> moved = positionsThatExist(
                    splits.stream().filter(split -> !committed.contains(split)).toList());
            if (!moved.isEmpty()) {
                admin.commitPositions(consumerGroup, moved);
            }
            committed = new HashSet<>(splits);
            finished.removeIf(committed::contains);
            succeeded.inc();
        } catch (RuntimeException e) {
            // Flink ends the whole process when one of its threads dies, as this would after the client has closed.
            failed.inc();
            LOG.warn("Could not commit positions to the consumer group '{}'. {}", consumerGroup, e.getMessage());
        }
    }

    /**
     * An offset of a deleted stream would fail the whole commit, or be taken for that of a later stream of its name.
     */
    private List<Position> positionsThatExist(List<LaneSplit> splits) {
        List<Position> lanes =
                splits.stream().map(split -> split.lane().at(0)).distinct().toList();
        Map<StreamLane, StreamInfo> streams =
                IoThread.join(consumer.lookUpAtAsync(lanes)).streams();
        return splits.stream()
                .filter(split -> {
                    StreamInfo stream = streams.get(split.lane());
                    return stream != null && stream.id() == split.streamId();
                })
                .map(split -> split.lane().at(split.offset()))
                .toList();
    }
}
