package io.braid.internal.client;

import static io.braid.internal.client.World.bytes;
import static io.braid.internal.client.World.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.BraidException.Reason;
import io.braid.client.ChunkListener;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.SendException;
import io.braid.client.StreamWriter;
import io.braid.internal.client.producer.BraidProducer;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.batch.KeyHash;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.StreamSpec;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProducerBatchingTest {
    private static final OutgoingRecord HUNDRED_BYTES = OutgoingRecord.of(new byte[100]);

    private final World world = new World(1);
    private final ScriptedCluster cluster = world.cluster;

    @Test
    void recordsSentBeforeTheLookupKeepTheirOrderAndTheirBytes() {
        cluster.create("s", 1);
        BraidProducer producer = world.client.producer().chunkBytes(100).build();
        List<CompletableFuture<Position>> sent = new ArrayList<>();
        for (String value : numbers(0, 200)) {
            byte[] reused = bytes(value);
            sent.add(producer.send("s", reused));
            Arrays.fill(reused, (byte) 0);
            world.simulator.runFor(Duration.ofNanos(20_000));
        }
        world.valueOf(producer.flushAsync());

        assertThat(cluster.values("s", 0)).isEqualTo(numbers(0, 200));
        assertThat(sent.stream().map(future -> "" + future.getNow(null).offset()))
                .isEqualTo(numbers(0, 200));
    }

    @Test
    void chunksOfManyStreamsLeaveInOneRequestWithASectionPerLog() {
        numbers(0, 300).forEach(name -> cluster.create(name, 1));
        BraidProducer producer = world.client.producer().build();
        numbers(0, 300).forEach(name -> producer.send(name, bytes(name)));
        world.runMillis(100);

        assertThat(cluster.requests(Produce.class))
                .singleElement()
                .satisfies(produce -> assertThat(produce.sections()).hasSize(2));
        assertThat(cluster.values("299", 0)).containsExactly("299");
    }

    @Test
    void aChunkLingersUnlessItIsFullOrFlushed() {
        cluster.create("s", 1);
        BraidProducer producer = world.client
                .producer()
                .chunkBytes(1024)
                .linger(Duration.ofSeconds(10))
                .build();
        List<CompletableFuture<Position>> sent = send(producer, "s", 9);
        world.runMillis(9000);
        assertThat(sent.stream().filter(CompletableFuture::isDone)).hasSize(8);
        world.runMillis(1100);
        assertThat(sent.get(8)).isCompleted();

        CompletableFuture<Position> last = producer.send("s", HUNDRED_BYTES);
        producer.flushAsync();
        world.runMillis(10);
        assertThat(last).isCompleted();
    }

    @Test
    void chunksFillUpWhileTheBrokerIsBusy() {
        cluster.create("s", 1);
        BraidProducer producer = world.client.producer().build();
        world.broker.holdAnswers = true;
        for (int i = 0; i < 200; i++) {
            producer.send("s", HUNDRED_BYTES);
            world.runMillis(2);
        }
        world.broker.releaseAnswers();
        world.valueOf(producer.flushAsync());

        assertThat(world.broker.chunks(cluster.laneId("s", 0))).hasSize(3);
    }

    @Test
    void aBusyLaneDoesNotStarveASlowOne() {
        cluster.create("busy", 8);
        cluster.create("slow", 1);
        BraidProducer producer = world.client.producer().build();
        world.broker.holdAnswers = true;
        CompletableFuture<Position> slow = null;
        for (int round = 0; round < 20; round++) {
            for (int i = 0; i < 25; i++) {
                producer.send("busy", new byte[60_000]);
            }
            world.runMillis(5);
            slow = round == 5 ? producer.send("slow", HUNDRED_BYTES) : slow;
            if (round > 5) {
                world.broker.heldAnswers.remove(0).run();
            }
        }

        assertThat(cluster.values("slow", 0)).hasSize(1);
    }

    @Test
    void aLaneHasNoMoreChunksInFlightThanTheBrokerRemembers() {
        cluster.create("s", 1);
        BraidProducer producer = world.client.producer().chunkBytes(64).build();
        world.broker.holdAnswers = true;
        send(producer, "s", 300);
        world.runMillis(100);
        assertThat(cluster.values("s", 0)).hasSize(Limits.MAX_UNACKNOWLEDGED_CHUNKS_PER_LANE);

        world.broker.releaseAnswers();
        world.valueOf(producer.flushAsync());
        assertThat(cluster.values("s", 0)).hasSize(300);
    }

    @Test
    void keysPickTheStreamletAndTheProducerIdPicksTheLane() {
        cluster.create("s", new StreamSpec(4, 2, 3, Durability.REPLICATED, 0, 1000, 0));
        BraidProducer producer = world.client.producer().build();
        int streamlet = KeyHash.streamlet(ByteBuffer.wrap(bytes("key")), 4);

        assertThat(world.valueOf(producer.send("s", bytes("key"), bytes("v"))))
                .isEqualTo(new Position("s", streamlet, 1, 0));
        assertThat(cluster.values("s", 4 + streamlet)).containsExactly("v");
        OutgoingRecord elsewhere = HUNDRED_BYTES.withKey(bytes("key")).withStreamlet(3 - streamlet);
        assertThat(world.valueOf(producer.send("s", elsewhere)).streamlet()).isEqualTo(3 - streamlet);
    }

    @Test
    void recordsWithoutAKeyAreSpreadChunkByChunk() {
        cluster.create("s", 4);
        BraidProducer producer = world.client.producer().chunkBytes(1024).build();
        send(producer, "s", 64);
        world.valueOf(producer.flushAsync());

        for (int streamlet = 0; streamlet < 4; streamlet++) {
            assertThat(world.broker.chunks(cluster.laneId("s", streamlet))).hasSize(2);
        }
    }

    @Test
    void aFullBufferRefusesRecordsUntilAnswersMakeRoom() {
        cluster.create("s", 1);
        BraidProducer producer = world.client
                .producer()
                .bufferBytes(10_000)
                .maxBlock(Duration.ZERO)
                .build();
        world.valueOf(producer.send("s", HUNDRED_BYTES));
        world.broker.holdAnswers = true;
        int taken = 0;
        while (producer.trySend("s", HUNDRED_BYTES).isPresent()) {
            taken++;
        }
        assertThat(taken).isBetween(20, 200);
        assertThatThrownBy(() -> producer.send("s", HUNDRED_BYTES))
                .isInstanceOfSatisfying(
                        SendException.class, e -> assertThat(e.reason()).isEqualTo(Reason.BUFFER_FULL));

        world.broker.releaseAnswers();
        world.valueOf(producer.flushAsync());
        assertThat(cluster.values("s", 0)).hasSize(1 + taken);
        assertThat(producer.trySend("s", HUNDRED_BYTES)).isPresent();
    }

    @Test
    void memoryFollowsTheBytesAndNotTheStreams() {
        numbers(0, 2000).forEach(name -> cluster.create(name, 1));
        BraidProducer producer =
                world.client.producer().chunkBytes(1 << 20).bufferBytes(1 << 20).build();
        for (int round = 0; round < 2; round++) {
            assertThat(numbers(0, 2000))
                    .allMatch(name -> producer.trySend(name, HUNDRED_BYTES).isPresent());
            world.valueOf(producer.flushAsync());
        }
    }

    @Test
    void aFullBufferEndsTheLingerAndARecordLargerThanItGoesThrough() {
        cluster.create("s", 1);
        BraidProducer producer = world.client
                .producer()
                .bufferBytes(1024)
                .linger(Duration.ofMinutes(1))
                .build();
        for (OutgoingRecord record : Collections.nCopies(3, OutgoingRecord.of(new byte[30_000]))) {
            world.simulator.runUntil("room", () -> producer.trySend("s", record).isPresent());
        }

        assertThat(world.simulator.nanoTime()).isLessThan(TimeUnit.MINUTES.toNanos(1));
        world.valueOf(producer.flushAsync());
        assertThat(cluster.values("s", 0)).hasSize(3);
    }

    @Test
    void recordsThatComeFurtherApartThanTheLingerDoNotWaitUntilTheyComeCloser() {
        cluster.create("s", 1);
        BraidProducer producer =
                world.client.producer().linger(Duration.ofSeconds(1)).build();
        CompletableFuture<Position> first = producer.send("s", HUNDRED_BYTES);
        world.runMillis(900);
        assertThat(first).isNotDone();
        world.runMillis(200);

        CompletableFuture<Position> lone = producer.send("s", HUNDRED_BYTES);
        world.runMillis(10);
        assertThat(lone).isCompleted();

        CompletableFuture<Position> close = producer.send("s", HUNDRED_BYTES);
        world.runMillis(500);
        producer.send("s", HUNDRED_BYTES);
        world.runMillis(400);
        assertThat(close).isNotDone();
        world.runMillis(2000);

        CompletableFuture<Position> afterThePair = producer.send("s", HUNDRED_BYTES);
        world.runMillis(900);
        assertThat(afterThePair).isNotDone();
        assertThat(cluster.requests(Produce.class)).hasSize(3);
    }

    @Test
    void aWriterHearsOfEachRunOfItsRecordsEvenIfItThrows() {
        cluster.create("s", 1);
        BraidProducer producer = world.client.producer().build();
        List<String> heard = new ArrayList<>();
        StreamWriter writer = producer.writer("s", new ChunkListener() {
            @Override
            public void onStored(String stream, int streamlet, int lane, long firstOffset, int records) {
                heard.add(firstOffset + "+" + records);
                throw new IllegalStateException("A listener's own fault, which this test provokes.");
            }

            @Override
            public void onFailed(String stream, int streamlet, int records, SendException failure) {
                heard.add(failure.toString());
            }
        });
        ByteBuffer value = ByteBuffer.allocateDirect(100);
        IntStream.range(0, 30).forEach(i -> writer.append(null, value));
        CompletableFuture<Position> between = producer.send("s", HUNDRED_BYTES);
        writer.append(null, value);
        world.valueOf(producer.flushAsync());

        assertThat(heard).containsExactly("0+30", "31+1");
        assertThat(between.join().offset()).isEqualTo(30);
        assertThat(value.remaining()).isEqualTo(100);
    }

    private static List<CompletableFuture<Position>> send(BraidProducer producer, String stream, int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> producer.send(stream, HUNDRED_BYTES))
                .toList();
    }
}
