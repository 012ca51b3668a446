package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ReadPathTest {
    private static final long[] NO_MOVE = {};

    private final SimCluster cluster = SimCluster.start(layout -> layout.cores = 2);
    private final Simulator simulator = cluster.simulator;
    private final SimLane lane = cluster.createLane("s");

    @Test
    void theTailComesFromMemoryAndWhatWasEvictedFromAReplica() {
        List<String> values = lane.fill(400);
        assertThat(lane.read(395)).isEqualTo(values.subList(395, 400));
        assertThat(cluster.metric("braid.broker.replica.reads")).isZero();

        for (int offset : new int[] {0, 1, 52, 53, 199, 350}) {
            assertThat(lane.read(offset)).isEqualTo(values.subList(offset, 400));
        }
        assertThat(cluster.metric("braid.broker.replica.reads")).isPositive();
        assertThat(cluster.metric("braid.broker.read.ahead.bytes")).isZero();
    }

    @Test
    void aSparseLaneIsFoundBetweenTheSegmentsOfABusyOne() {
        List<SimLane> lanes = cluster.createLanes("t", new StreamSpec(2, 1, 3, Durability.REPLICATED, 1, 1 << 20, 0));
        SimLane sparse = lanes.get(1);
        List<String> values = new ArrayList<>();
        for (int i = 0; i < 1500; i++) {
            lanes.get(0).store(lanes.get(0).chunk(i, ".".repeat(500)));
            if (simulator.random().nextInt(120) == 0) {
                sparse.store(TestChunks.chunk(
                        sparse.laneId(), 1, values.size(), values.size(), 10L * values.size(), "v" + i));
                values.add("v" + i);
            }
        }
        assertThat(values).hasSizeGreaterThan(5);
        for (int offset = 0; offset < values.size(); offset++) {
            assertThat(sparse.read(offset)).isEqualTo(values.subList(offset, values.size()));
            assertThat(sparse.offsetAt(10L * offset)).isEqualTo(offset);
        }
    }

    @Test
    void aTimeLeadsToTheFirstRecordThatReachesIt() {
        lane.fill(300);
        lane.store(TestChunks.chunk(lane.laneId(), 1, 0, 0, 5, "out of order"));
        assertThat(Stream.of(0L, 1000L, 1001L, 2500L, 3990L, 3991L).map(lane::offsetAt))
                .containsExactly(0L, 0L, 1L, 150L, 299L, 301L);
        assertThat(lane.offsetAt(FindOffsets.EARLIEST)).isZero();
        assertThat(lane.offsetAt(FindOffsets.LATEST)).isEqualTo(301);
    }

    @Test
    void aFetchWaitsForDataAndItsSessionRemembersThePosition() {
        Outcome<Fetch.Result> first = lane.fetch(1, 0, new long[] {0}, 5000);
        simulator.runFor(Duration.ofSeconds(1));
        assertThat(first.isDone()).isFalse();
        lane.store(lane.chunk(0, "a"));
        assertThat(TestChunks.values(first.in(simulator).payload())).containsExactly("a");

        lane.store(lane.chunk(1, "b"));
        assertThat(TestChunks.values(
                        lane.fetch(1, 1, NO_MOVE, 5000).in(simulator).payload()))
                .containsExactly("b");
        assertThat(lane.fetch(1, 2, NO_MOVE, 100).in(simulator).payload().readableBytes())
                .isZero();
    }

    @Test
    void aSessionThatMissedAFetchOrWasLeftAloneIsLost() {
        lane.fetch(1, 0, new long[] {0}, 0).in(simulator);
        assertThat(lane.fetch(1, 2, NO_MOVE, 0).in(simulator).failure().error()).isEqualTo(ErrorCode.SESSION_LOST);

        lane.fill(400);
        lane.fetch(2, 0, new long[] {0}, 1000).in(simulator);
        simulator.runFor(Duration.ofSeconds(40));
        assertThat(cluster.metric("braid.broker.cursors")).isZero();
        assertThat(cluster.metric("braid.broker.read.ahead.bytes")).isZero();
        assertThat(lane.fetch(2, 1, NO_MOVE, 0).in(simulator).failure().error()).isEqualTo(ErrorCode.SESSION_LOST);
    }

    @Test
    void manyConsumersOfLargeChunksTakeTurnsWithinTheBudgets() {
        String large = "x".repeat(100_000);
        List<Outcome<Fetch.Result>> fetches = new ArrayList<>(
                Stream.generate(() -> lane.fetch(0, 10_000)).limit(30).toList());
        simulator.runFor(Duration.ofMillis(100));
        lane.send(lane.chunk(0, large));
        awaitWithin(fetches, "braid.broker.response.bytes", SimLayout.RESPONSE_MEMORY_BYTES + large.length());

        lane.store(lane.chunk(1, large));
        fetches.addAll(Stream.generate(() -> lane.fetch(0, 10_000)).limit(30).toList());
        awaitWithin(fetches, "braid.broker.read.ahead.bytes", 3L * large.length());
        assertThat(fetches)
                .allSatisfy(
                        fetch -> assertThat(TestChunks.values(fetch.payload())).startsWith(large));
    }

    @Test
    void aFetchGetsASmallResponseWhileOthersHoldTheMemoryForResponses() {
        List<String> values = lane.fill(400);
        List<ByteBuf> unread = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            Fetch fetch = new Fetch(lane.logId(), i, 0, new long[] {lane.laneId()}, new long[] {380}, 1 << 20, 10_000);
            lane.broker().callBroker(fetch, Reply.withPayload((result, chunks) -> unread.add(chunks), failure -> {}));
        }
        simulator.runUntil("all have an answer", () -> unread.size() == 20);
        assertThat(cluster.metric("braid.broker.response.bytes")).isGreaterThan(SimLayout.RESPONSE_MEMORY_BYTES / 2);

        assertThat(lane.fetch(0, 1000).in(simulator).payload().readableBytes())
                .isBetween(1, SimLayout.RESPONSE_MEMORY_BYTES / 4);
        assertThat(lane.read(0)).isEqualTo(values);
        unread.forEach(ByteBuf::release);
    }

    @Test
    void sessionsThatNeverAskAgainMakeRoomAndOneThatDoesStays() {
        lane.store(lane.chunk(0, "a"));
        lane.fetch(-1, 0, new long[] {0}, 0).in(simulator);
        lane.fetch(-1, 1, NO_MOVE, 0).in(simulator);
        for (int session = 0; session <= 1024; session++) {
            lane.fetch(session, 0, new long[] {0}, 0).in(simulator);
        }
        assertThat(lane.fetch(0, 1, NO_MOVE, 0).in(simulator).failure().error()).isEqualTo(ErrorCode.SESSION_LOST);
        assertThat(lane.fetch(1, 1, NO_MOVE, 0).in(simulator).succeeded()).isTrue();
        assertThat(lane.fetch(-1, 2, NO_MOVE, 0).in(simulator).succeeded()).isTrue();
    }

    @Test
    void sessionsThatNeverAskAgainLeaveTheReadAheadToOthers() {
        List<String> values = lane.fill(400);
        for (int i = 0; i < 300; i++) {
            Outcome.of(
                    cluster.endpoint(lane.brokerId()),
                    new Fetch(lane.logId(), i, 0, new long[] {lane.laneId()}, new long[] {0}, 1, i % 2 * 5000));
        }
        simulator.runFor(Duration.ofMillis(500));
        assertThat(TestChunks.values(lane.fetch(0, 5000).in(simulator).payload()))
                .startsWith(values.get(0));
    }

    @Test
    void onlyASessionThatAsksAgainJoinsALongQueueForTheReadAhead() {
        List<String> values = lane.fill(400);
        long[] laneIds = {lane.laneId()};
        for (int i = 0; i < 200; i++) {
            Fetch fetch = new Fetch(lane.logId(), i, 0, laneIds, new long[] {0}, 1, 10_000);
            lane.broker().callBroker(fetch, Reply.of(result -> {}, failure -> {}));
        }
        Outcome<Fetch.Result> first = new Outcome<>();
        lane.broker().callBroker(new Fetch(lane.logId(), -1, 0, laneIds, new long[] {0}, 1, 10_000), first);
        assertThat(first.in(simulator).payload().readableBytes()).isZero();
        assertThat(TestChunks.values(
                        lane.fetch(-1, 1, NO_MOVE, 5000).in(simulator).payload()))
                .startsWith(values.get(0));
    }

    @Test
    void anOffsetPastTheEndIsRefusedWithTheEnd() {
        lane.store(lane.chunk(0, "a"));
        assertThat(lane.fetch(2, 1000)
                        .in(simulator)
                        .response()
                        .failures()
                        .get(0)
                        .failure())
                .isEqualTo(
                        ErrorCode.OFFSET_OUT_OF_RANGE.because("Offset 2 is past the end of the lane, which is at 1."));
    }

    @Test
    void deletingAStreamEndsItsWaitingFetchAndFreesItsState() {
        lane.store(lane.chunk(0, "a"));
        Outcome<Fetch.Result> waiting = lane.fetch(1, 5000);
        cluster.insist(0, new DeleteStreams(1, List.of("s"))).response();
        assertThat(waiting.in(simulator).response().failures()).hasSize(1);
        assertThat(lane.refusalOf(lane.chunk(1, "b")).error()).isEqualTo(ErrorCode.UNKNOWN_LANE);
        assertThat(cluster.metric("braid.broker.producer.states")).isZero();
    }

    @Test
    void onlyTheCopyThatTheBrokerReadsStaysInTheFileCache() {
        lane.fill(400);
        simulator.runFor(Duration.ofSeconds(10));

        for (SimNode node : cluster.nodes) {
            List<String> spare = node.disk().list().stream()
                    .filter(name ->
                            node != lane.broker() && name.startsWith(lane.logId() + "-") && name.endsWith(".sealed"))
                    .toList();
            assertThat(node.disk().evicted()).containsExactlyInAnyOrderElementsOf(spare);
        }
        assertThat(cluster.nodes).anyMatch(node -> !node.disk().evicted().isEmpty());
    }

    @Test
    void damagedBytesComeFromAnotherReplicaOrNotAtAll() {
        List<String> values = lane.fill(400);
        simulator.runFor(Duration.ofSeconds(5));
        String oldest = lane.broker().oldestSealedFile();
        lane.broker().disk().flipBit(oldest, 400, 0);
        assertThat(lane.read(0)).isEqualTo(values);
        simulator.runFor(Duration.ofSeconds(2));
        cluster.awaitHealthy();

        cluster.nodes.forEach(node -> node.disk().flipBit(oldest, 400, 0));
        Outcome<Fetch.Result> fetched = lane.fetch(0, 1000).in(simulator);
        assertThat(fetched.payload().readableBytes()).isZero();
        Failure failure = fetched.response().failures().get(0).failure();
        assertThat(failure.error()).isEqualTo(ErrorCode.DAMAGED);
        assertThat(failure.message()).contains("from offset 0");
        assertThat(lane.read(1)).isEqualTo(values.subList(1, 400));
    }

    private void awaitWithin(List<Outcome<Fetch.Result>> fetches, String metric, long limit) {
        AtomicLong peak = new AtomicLong();
        simulator.runUntil("every fetch is answered", () -> {
            peak.accumulateAndGet(lane.broker().metric(metric), Math::max);
            return fetches.stream().allMatch(Outcome::isDone);
        });
        assertThat(peak.get()).as(metric).isBetween(1L, limit);
    }
}
