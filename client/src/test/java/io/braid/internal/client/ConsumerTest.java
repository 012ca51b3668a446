package io.braid.internal.client;

import static io.braid.internal.client.World.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.RecordView;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.client.consumer.ConsumerBuilder;
import io.braid.internal.protocol.batch.ChunkSealer;
import io.braid.internal.protocol.batch.Codec;
import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConsumerTest {
    private static final StreamLane FIRST = new StreamLane("s", 0, 0);
    private static final StreamLane THIRD = new StreamLane("s", 2, 0);

    private final World world = new World(1);
    private final ScriptedCluster cluster = world.cluster;

    @BeforeEach
    void storeTenRecordsInTheFirstLane() {
        cluster.create("s", 3);
        store(0, 0, 5);
        store(0, 5, 10);
    }

    @Test
    void everyKindOfStartHasItsPositionWhenTheConsumerIsBuilt() {
        Map<Start, Long> starts = Map.of(
                Start.earliest(), 0L,
                Start.latest(), 10L,
                Start.offset(7), 7L,
                Start.last(3), 7L,
                Start.last(99), 0L,
                Start.time(Instant.ofEpochMilli(5)), 5L);
        starts.forEach((start, offset) -> assertThat(
                        build(reader().lanes(List.of(FIRST)).from(start)).positions())
                .containsExactly(FIRST.at(offset)));
    }

    @Test
    void whatCannotBeReadIsRefusedWhenTheConsumerIsBuilt() {
        assertThat(world.failureOf(reader().streams("s", "t").buildAsync(), BraidException.class))
                .hasMessageContaining("no stream named 't'");
        assertThat(world.failureOf(
                        reader().streams("s").from(Start.offset(1)).buildAsync(), IllegalArgumentException.class))
                .hasMessageContaining("one lane");
        assertThat(world.failureOf(
                        reader().lanes(List.of(new StreamLane("s", 3, 0))).buildAsync(),
                        IllegalArgumentException.class))
                .hasMessageContaining("streamlets 0 to 2");
    }

    @Test
    void readingStartsInsideAChunkAndCrossesGaps() {
        store(0, 20, 22);
        BraidConsumer consumer = build(reader().lanes(List.of(FIRST)).from(Start.offset(8)));

        assertThat(world.read(consumer, 4)).containsExactly("8", "9", "20", "21");
        assertThat(consumer.position(FIRST)).isEqualTo(22);
    }

    @Test
    void aSeekDiscardsWhatWasFetchedAndWhatIsOnItsWay() {
        BraidConsumer consumer = build(reader().streams("s"));
        assertThat(world.read(consumer, 2)).containsExactly("0", "1");
        store(0, 10, 12);
        consumer.seek(FIRST.at(9));
        consumer.seek(FIRST.at(1));

        assertThat(world.read(consumer, 11)).isEqualTo(numbers(1, 12));
        assertNothingMore(consumer);
    }

    @Test
    void aPausedLaneKeepsItsPositionWhileOthersGoOn() {
        BraidConsumer consumer = build(reader().streams("s"));
        world.runMillis(10);
        assertThat(consumer.poll(Duration.ZERO, record -> consumer.pause(List.of(FIRST))))
                .isEqualTo(1);
        store(2, 100, 101);
        assertThat(world.read(consumer, 1)).containsExactly("100");
        assertNothingMore(consumer);

        consumer.resume(List.of(FIRST, THIRD));
        assertThat(world.read(consumer, 9)).isEqualTo(numbers(1, 10));
    }

    @Test
    void fetchingStopsAtTheBudgetAndSurvivesTheLossOfItsSession() {
        IntStream.range(10, 1000).forEach(i -> store(0, i, i + 1));
        BraidConsumer consumer = build(reader().streams("s").bufferBytes(8192));
        world.runMillis(1000);
        assertThat(world.broker.fetchedBytes).isBetween(2048L, 8192L);

        world.broker.sessions.clear();
        assertThat(world.read(consumer, 1000)).isEqualTo(numbers(0, 1000));
    }

    @Test
    void aBackloggedLogLeavesRoomForAnother() {
        IntStream.range(10, 1000).forEach(i -> store(0, i, i + 1));
        BraidConsumer consumer = build(reader().streams("s").bufferBytes(8192));
        world.runMillis(100);
        store(1, 5000, 5001);

        assertThat(world.read(consumer, 300)).contains("5000");
    }

    @Test
    void damageComesAfterTheRecordsBeforeItAndSparesOtherLanes() {
        ByteBuf damaged = store(0, 10, 12);
        damaged.setByte(damaged.writerIndex() - 2, 'x');
        BraidConsumer consumer = build(reader().streams("s"));
        world.runMillis(100);

        assertThat(consumer.poll(Duration.ZERO)).hasSize(10);
        assertPollThrows(consumer, Reason.DAMAGED, "lane 0) at offset 10");
        store(2, 100, 101);
        assertThat(world.read(consumer, 1)).containsExactly("100");
    }

    @Test
    void anOffsetPastTheEndIsThrownAndASeekMendsIt() {
        BraidConsumer consumer = build(reader().lanes(List.of(FIRST)).from(Start.offset(11)));
        assertPollThrows(consumer, Reason.OFFSET_OUT_OF_RANGE, "lane 0) at offset 11");
        assertNothingMore(consumer);

        consumer.seek(FIRST.at(9));
        assertThat(world.read(consumer, 1)).containsExactly("9");
    }

    @Test
    void recordsThatCannotBeParsedFailTheirLaneUnlessItIsMovedFirst() {
        ByteBuf chunk = store(0, 10, 11);
        new ChunkSealer().finish(chunk, 2, 0, 0, Codec.NONE, 1, 10);
        Batch.stamp(chunk, Chunk.ENVELOPE_BYTES, 10, 1);
        new EntryChecksum().seal(chunk, 0);
        BraidConsumer consumer = build(reader().streams("s"));
        world.runMillis(100);
        assertThat(consumer.poll(Duration.ZERO)).hasSize(11);

        consumer.seek(FIRST.at(9));
        assertThat(world.read(consumer, 2)).containsExactly("9", "10");
        assertPollThrows(consumer, Reason.DAMAGED, "fewer records");
    }

    @Test
    void aDeletedStreamIsThrownOnceEvenIfItsNameIsUsedAgain() {
        BraidConsumer consumer = build(reader().streams("s"));
        world.read(consumer, 10);
        cluster.delete("s");
        cluster.create("s", 3);
        store(0, 0, 20);

        assertPollThrows(consumer, Reason.UNKNOWN_STREAM, "deleted");
        assertNothingMore(consumer);
    }

    @Test
    void aClusterThatIsGoneIsThrownAfterTheTimeOutAndTheConsumerGoesOn() {
        BraidConsumer consumer = build(reader().streams("s").timeout(Duration.ofSeconds(10)));
        world.read(consumer, 10);
        world.simulator.network().block("cluster", "client");
        assertNothingMore(consumer);
        world.runMillis(25_000);
        assertPollThrows(consumer, Reason.UNAVAILABLE, "out of reach for 10 s");

        world.simulator.network().heal();
        world.runMillis(10_000);
        store(0, 10, 11);
        assertThat(world.read(consumer, 1)).containsExactly("10");
    }

    @Test
    void closingInTheMiddleOfADeliveryGivesItsBufferBack() {
        World own = new World(2);
        own.cluster.create("s", 1);
        own.broker.store(own.cluster.laneId("s", 0), 0, "a", "b");
        BraidConsumer consumer = own.valueOf(own.client.consumer().streams("s").buildAsync());
        List<RecordView> views = new ArrayList<>();
        own.simulator.runUntil("a record", () -> consumer.poll(Duration.ZERO, 1, views::add) == 1);

        consumer.close();
        own.runMillis(1);

        assertThatThrownBy(views.get(0)::toRecord).isInstanceOf(RuntimeException.class);
    }

    @Test
    void closingEndsTheSessionsAtTheBroker() {
        BraidConsumer consumer = build(reader().streams("s"));
        world.runMillis(100);
        assertThat(world.broker.sessions).hasSize(2);
        consumer.close();
        world.runMillis(100);

        assertThat(world.broker.sessions).isEmpty();
        assertPollThrows(consumer, Reason.CLOSED, "closed");
    }

    private ConsumerBuilder reader() {
        return world.client.consumer();
    }

    private BraidConsumer build(ConsumerBuilder builder) {
        return world.valueOf(builder.buildAsync());
    }

    private ByteBuf store(int lane, int from, int to) {
        return world.broker.store(
                cluster.laneId("s", lane), from, numbers(from, to).toArray(String[]::new));
    }

    private void assertNothingMore(BraidConsumer consumer) {
        world.runMillis(2000);
        assertThat(consumer.poll(Duration.ZERO)).isEmpty();
    }

    private void assertPollThrows(BraidConsumer consumer, Reason reason, String words) {
        world.runMillis(1000);
        assertThatThrownBy(() -> consumer.poll(Duration.ZERO))
                .hasMessageContaining(words)
                .isInstanceOfSatisfying(
                        BraidException.class, e -> assertThat(e.reason()).isEqualTo(reason));
    }
}
