package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.BehindStartException;
import io.braid.client.BraidException;
import io.braid.client.Consumer;
import io.braid.client.DataLostException;
import io.braid.client.Position;
import io.braid.client.StreamLane;
import io.braid.client.StreamRecord;
import io.braid.internal.client.BraidClient;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** The production consumer, reading every stream from its start and checking the order of what it gets. */
final class SimConsumer {
    private record Writer(StreamLane lane, int producer) {}

    private record Gap(StreamLane lane, long from, long to) {}

    private final Simulator simulator;
    private final History history;
    private final Consumer consumer;
    private final Map<StreamLane, Long> nextOffsets = new HashMap<>();
    private final Map<Writer, Integer> lastNumbers = new HashMap<>();
    private final List<Gap> gaps = new ArrayList<>();
    private boolean restless;
    private boolean closed;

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

    /** Reads past every record that anyone knows of. Being told of a loss excuses none, unless loss is allowed. */
    void finish() {
        restless = false;
        Map<StreamLane, Long> ends = new HashMap<>();
        history.positions().stream()
                .filter(known -> !known.stream().equals(History.DOOMED))
                .forEach(known -> ends.merge(known.streamLane(), known.offset() + 1, Math::max));
        simulator.runUntilPolled(
                "a consumer reads every record",
                () -> ends.entrySet().stream().allMatch(end -> nextOffset(end.getKey()) >= end.getValue()));
        closed = true;
        consumer.close();
        for (Gap gap : history.isLossAllowed() ? List.<Gap>of() : gaps) {
            assertThat(history.positions())
                    .as("records in %s", gap)
                    .noneMatch(known -> known.streamLane().equals(gap.lane)
                            && known.offset() >= gap.from
                            && known.offset() < gap.to);
        }
    }

    /** A lane of which nothing has been read follows its start without a word. */
    private long nextOffset(StreamLane lane) {
        if (nextOffsets.containsKey(lane) || !consumer.lanes().contains(lane)) {
            return nextOffsets.getOrDefault(lane, 0L);
        }
        history.observeStart(lane.at(consumer.position(lane)));
        return consumer.position(lane);
    }

    private void poll() {
        if (closed) {
            return;
        }
        Random random = simulator.random();
        try {
            consumer.poll(Duration.ZERO).forEach(this::check);
        } catch (DataLostException e) {
            gaps.add(new Gap(e.lane(), e.firstLostOffset(), e.resumeOffset()));
            advance(e.lane().at(e.firstLostOffset()), e.resumeOffset());
        } catch (BehindStartException e) {
            Position start = e.lane().at(e.startOffset());
            history.observeStart(start);
            advance(e.lane().at(e.offset()), start.offset());
            consumer.seek(start);
        } catch (BraidException e) {
            if (e.reason() != BraidException.Reason.DAMAGED || !history.isLossAllowed()) {
                throw e;
            }
            consumer.positions().forEach(consumer::seek);
        }
        if (restless && random.nextInt(30) == 0) {
            StreamLane lane =
                    consumer.lanes().get(random.nextInt(consumer.lanes().size()));
            long offset = random.nextLong(Math.min(consumer.position(lane), 500) + 1);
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
        advance(position, position.offset() + 1);
        Integer before = lastNumbers.put(new Writer(position.streamLane(), sent.producer()), sent.number());
        if (before != null && before >= sent.number() && !history.isLossAllowed()) {
            throw new AssertionError(sent + " at " + position + " comes after number " + before);
        }
    }

    private void advance(Position from, long nextOffset) {
        Long expected = nextOffsets.put(from.streamLane(), nextOffset);
        if (expected == null) {
            history.observeStart(from);
        } else if (from.offset() != expected) {
            throw new AssertionError("Got " + from + " instead of offset " + expected);
        }
    }
}
