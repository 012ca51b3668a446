package io.braid.internal.flink.source;

import static java.util.Objects.requireNonNull;

import io.braid.client.Admin;
import io.braid.client.Position;
import io.braid.client.StreamLane;
import java.util.ArrayList;
import java.util.HashMap;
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
    private final String consumerGroup;
    private final Counter succeeded;
    private final Counter failed;
    private final ExecutorService thread =
            Executors.newSingleThreadExecutor(new ExecutorThreadFactory("braid-source-commits"));

    /** Owned by the task's thread. */
    private final NavigableMap<Long, List<Position>> byCheckpoint = new TreeMap<>();

    /** The last positions of finished splits, until they are committed. */
    private final Map<StreamLane, Long> finished = new ConcurrentHashMap<>();

    private final AtomicReference<@Nullable List<Position>> newest = new AtomicReference<>();

    /** Owned by the committing thread. */
    private Set<Position> committed = Set.of();

    PositionCommitter(Admin admin, String consumerGroup, MetricGroup metrics) {
        this.admin = admin;
        this.consumerGroup = consumerGroup;
        this.succeeded = metrics.counter("commitsSucceeded", new ThreadSafeSimpleCounter());
        this.failed = metrics.counter("commitsFailed", new ThreadSafeSimpleCounter());
    }

    void onFinished(StreamLane lane, long offset) {
        finished.put(lane, offset);
    }

    /** The offsets of a deleted stream would be taken for those of a later one of its name. */
    void onDeleted(StreamLane lane) {
        finished.remove(lane);
    }

    void onSnapshot(long checkpointId, Map<StreamLane, Long> offsets) {
        Map<StreamLane, Long> all = new HashMap<>(finished);
        all.putAll(offsets);
        List<Position> positions = new ArrayList<>(all.size());
        all.forEach((lane, offset) -> positions.add(lane.at(offset)));
        byCheckpoint.put(checkpointId, positions);
    }

    void onAborted(long checkpointId) {
        byCheckpoint.remove(checkpointId);
    }

    void onCompleted(long checkpointId) {
        Map.Entry<Long, List<Position>> completed = byCheckpoint.floorEntry(checkpointId);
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
        List<Position> positions = requireNonNull(newest.getAndSet(null));
        List<Position> moved = positions.stream()
                .filter(position -> !committed.contains(position))
                .toList();
        try {
            if (!moved.isEmpty()) {
                admin.commitPositions(consumerGroup, moved);
            }
            committed = new HashSet<>(positions);
            positions.forEach(position -> finished.remove(position.streamLane(), position.offset()));
            succeeded.inc();
        } catch (RuntimeException e) {
            // Flink ends the whole process when one of its threads dies, as this would after the client has closed.
            failed.inc();
            LOG.warn("Could not commit positions to the consumer group '{}'. {}", consumerGroup, e.getMessage());
        }
    }
}
