package io.braid.internal.node.sim;

import io.braid.client.Consumer;
import io.braid.client.Position;
import io.braid.client.StreamLane;
import io.braid.client.StreamRecord;
import io.braid.internal.client.BraidClient;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The production consumer, reading every stream from its start and checking the order of what it gets. */
final class SimConsumer {
    private record Writer(StreamLane lane, int producer) {}

    private final Simulator simulator;
    private final History history;
    private final Consumer consumer;
    private final Map<StreamLane, Long> nextOffsets = new HashMap<>();
    private final Map<Writer, Integer> lastNumbers = new HashMap<>();
    private boolean restless;

    /** A restless consumer now and then goes back to an earlier offset, which is likely to be on disk by then. */
    SimConsumer(SimCluster cluster, History history, BraidClient client, List<String> streams, boolean restless) {
        this.simulator = cluster.simulator;
        this.history = history;
        this.restless = restless;
        this.consumer = cluster.await(
                "a consumer",
                client.consumer()
                        .streams(streams)
                        .timeout(Duration.ofMinutes(10))
                        .buildAsync());
        poll();
    }

    void calmDown() {
        restless = false;
    }

    /** Whether it has read up to the last record that anyone knows of, in every lane. */
    boolean hasReadAll() {
        return nextOffsets.values().stream().mapToLong(Long::longValue).sum() == history.size();
    }

    private void poll() {
        Random random = simulator.random();
        consumer.poll(Duration.ZERO).forEach(this::check);
        if (restless && random.nextInt(30) == 0) {
            StreamLane lane =
                    consumer.lanes().get(random.nextInt(consumer.lanes().size()));
            long offset = random.nextLong(consumer.position(lane) + 1);
            consumer.seek(lane.at(offset));
            nextOffsets.put(lane, offset);
            lastNumbers.keySet().removeIf(writer -> writer.lane.equals(lane));
        }
        simulator.after(random.nextInt(50_000_000), this::poll);
    }

    private void check(StreamRecord record) {
        Position position = record.position();
        History.Sent sent = History.Sent.parse(record.value());
        history.observe(sent, position);
        Long expected = nextOffsets.put(position.streamLane(), position.offset() + 1);
        if (position.offset() != (expected == null ? 0 : expected)) {
            throw new AssertionError("Got " + position + " instead of offset " + expected);
        }
        Integer before = lastNumbers.put(new Writer(position.streamLane(), sent.producer()), sent.number());
        if (before != null && before >= sent.number()) {
            throw new AssertionError(sent + " at " + position + " comes after number " + before);
        }
    }
}
