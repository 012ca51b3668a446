package io.braid.internal.flink.source;

import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.client.consumer.Addition;
import io.braid.internal.client.consumer.BraidConsumer;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.flink.metrics.Gauge;

/**
 * How many offsets a reader's splits are behind their lanes' ends. A reading starts a lookup and returns the result of
 * the one before, so it never waits, and a gauge that nobody reads costs nothing. For any thread.
 */
final class PendingRecords implements Gauge<Long> {
    private final BraidConsumer consumer;
    private final Collection<OpenSplit> splits;
    private final AtomicBoolean asking = new AtomicBoolean();
    private volatile long records;

    PendingRecords(BraidConsumer consumer, Collection<OpenSplit> splits) {
        this.consumer = consumer;
        this.splits = splits;
    }

    @Override
    public Long getValue() {
        if (asking.compareAndSet(false, true)) {
            // The future also takes the refusal of a consumer that has just been closed.
            CompletableFuture.completedFuture(
                            splits.stream().map(OpenSplit::lane).distinct().toList())
                    .thenCompose(lanes -> consumer.lookUpAsync(lanes, Start.latest()))
                    .thenAccept(this::count)
                    .whenComplete((counted, thrown) -> asking.set(false));
        }
        return records;
    }

    private void count(Addition found) {
        Map<StreamLane, Long> ends = new HashMap<>();
        found.positions().forEach(end -> ends.put(end.streamLane(), end.offset()));
        records = splits.stream()
                .mapToLong(split -> split.recordsBefore(ends.getOrDefault(split.lane(), 0L)))
                .sum();
    }
}
