package io.braid.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Compression;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.RecordView;
import io.braid.client.SendException;
import io.braid.client.StreamLane;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.client.producer.BraidProducer;
import io.braid.internal.protocol.message.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A producer and a consumer under broken connections, refusals, late answers, time-outs, seeks and pauses. */
class RandomFaultsTest {
    private static final int STREAMLETS = 3;

    @Test
    void everyOutcomeIsTrueAndTheConsumerSeesExactlyWhatIsStored() {
        for (long seed = 0; seed < 60; seed++) {
            new Run(seed).check();
        }
    }

    @Test
    void aSeedAlwaysGivesTheSameRun() {
        assertThat(new Run(7).check()).isEqualTo(new Run(7).check());
    }

    private static final class Run {
        private final long seed;
        private final World world;
        private final Random random;
        private final BraidProducer producer;
        private final BraidConsumer consumer;
        private final Map<String, CompletableFuture<Position>> sent = new LinkedHashMap<>();
        private final List<List<String>> read = new ArrayList<>();

        Run(long seed) {
            this.seed = seed;
            world = new World(seed);
            random = world.simulator.random();
            world.cluster.create("s", STREAMLETS);
            IntStream.range(0, STREAMLETS).forEach(streamlet -> read.add(new ArrayList<>()));
            producer = world.client
                    .producer()
                    .compression(Compression.values()[random.nextInt(3)])
                    .chunkBytes(64 << random.nextInt(5))
                    .bufferBytes(1024 << random.nextInt(8))
                    .linger(Duration.ofMillis(random.nextInt(3)))
                    .deliveryTimeout(Duration.ofMillis(20 << random.nextInt(8)))
                    .build();
            consumer = world.valueOf(
                    world.client.consumer().streams("s").bufferBytes(2048).buildAsync());
        }

        /** Returns a fingerprint of the run. */
        long check() {
            world.broker.chunkRefusal = chunk -> random.nextInt(30) == 0
                    ? (random.nextInt(4) == 0 ? ErrorCode.CORRUPT_CHUNK : ErrorCode.NOT_OWNER).because("Refused.")
                    : null;
            for (int step = 0; step < 1000; step++) {
                act(Integer.toString(step));
                world.simulator.runFor(Duration.ofNanos(random.nextInt(1_000_000)));
            }
            world.broker.releaseAnswers();
            world.valueOf(producer.closeAsync().exceptionally(failure -> null));
            consumer.resume(consumer.lanes());
            for (int round = 0; round < 500; round++) {
                world.runMillis(5);
                consumer.poll(Duration.ZERO, this::onRecord);
            }
            checkOutcomes();
            return world.simulator.events();
        }

        private void act(String value) {
            StreamLane lane = consumer.lanes().get(random.nextInt(STREAMLETS));
            List<String> seen = read.get(lane.streamlet());
            switch (random.nextInt(60)) {
                case 0 -> world.simulator.network().breakConnections(0.5);
                case 1 -> world.broker.holdAnswers = true;
                case 2, 3 -> {
                    Collections.shuffle(world.broker.heldAnswers, random);
                    world.broker.releaseAnswers();
                }
                case 4 -> consumer.pause(List.of(lane));
                case 5, 6 -> consumer.resume(List.of(lane));
                case 7 -> {
                    seen.subList(random.nextInt(seen.size() + 1), seen.size()).clear();
                    consumer.seek(lane.at(seen.size()));
                }
                case 8 -> world.cluster.brokerId = random.nextInt(2);
                default ->
                    producer.trySend("s", OutgoingRecord.of(World.bytes(value)).withStreamlet(lane.streamlet()))
                            .ifPresent(future -> sent.put(value, future));
            }
            consumer.poll(Duration.ZERO, 1 + random.nextInt(5), this::onRecord);
        }

        private void onRecord(RecordView record) {
            List<String> seen = read.get(record.streamlet());
            assertThat(record.offset()).as("seed %d", seed).isEqualTo(seen.size());
            seen.add(World.text(record));
        }

        private void checkOutcomes() {
            for (int streamlet = 0; streamlet < STREAMLETS; streamlet++) {
                List<String> stored = world.cluster.values("s", streamlet);
                assertThat(read.get(streamlet))
                        .as("seed %d", seed)
                        .isEqualTo(stored)
                        .doesNotHaveDuplicates();
                assertThat(stored.stream().map(Integer::valueOf))
                        .as("seed %d", seed)
                        .isNotEmpty()
                        .isSorted();
            }
            sent.forEach((value, future) -> {
                assertThat(future).as("seed %d", seed).isDone();
                if (!future.isCompletedExceptionally()) {
                    Position position = future.join();
                    assertThat(read.get(position.streamlet()).get((int) position.offset()))
                            .isEqualTo(value);
                } else if (!world.failureOf(future, SendException.class).mayHaveBeenStored()) {
                    assertThat(read).as("seed %d", seed).noneMatch(values -> values.contains(value));
                }
            });
        }
    }
}
