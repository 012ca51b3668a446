package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.DescribeLog;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.message.ListGroups;
import io.braid.internal.protocol.message.ListGroups.Group;
import io.braid.internal.protocol.message.ShedLanes;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.message.TrimLanes;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {
    private static final String READS = "braid.broker.replica.reads";

    /** Fills a link of {@link #withTinyLinks} by itself. */
    private static final String LINK = ".".repeat(1200);

    private final Map<Integer, Connection> nodeConnections = new HashMap<>();
    private SimCluster cluster;
    private Simulator simulator;

    @Test
    void aReaderBelowTheStartIsToldTheStart() {
        SimLane lane = start(layout -> {}, 1).get(0);
        List<String> values = lane.fill(400);
        assertThat(lane.fetch(1, 0, new long[] {0}, 1000)
                        .in(simulator)
                        .payload()
                        .isReadable())
                .isTrue();
        trim(lane, 250);

        Outcome<Fetch.Result> overtaken = lane.fetch(1, 1, new long[0], 1000).in(simulator);
        assertThat(overtaken.payload().isReadable()).isFalse();
        assertEnding(overtaken, ErrorCode.BEHIND_START, 250);
        assertEnding(lane.fetch(249, 1000), ErrorCode.BEHIND_START, 250);
        assertThat(lane.read(250)).isEqualTo(values.subList(250, 400));
        assertThat(lane.offsetAt(FindOffsets.EARLIEST)).isEqualTo(250);
        assertThat(lane.offsetAt(0)).isEqualTo(250);
        assertThat(lane.offsetAt(1000 + 10 * 251)).isEqualTo(251);
        assertThat(cluster.metric("braid.broker.read.ahead.bytes")).isZero();
    }

    @Test
    void aReadThatTheStartOvertakesGivesNoChunks() {
        SimLane lane = start(layout -> {}, 1).get(0);
        lane.fill(400);
        cluster.nodes.forEach(node -> node.stall(SimNode.Calls.READS));
        Outcome<Fetch.Result> reading = lane.fetch(0, 5000);
        simulator.runFor(Duration.ofMillis(100));
        trim(lane, 300);
        cluster.nodes.forEach(SimNode::unstall);

        assertEnding(reading, ErrorCode.BEHIND_START, 300);
        assertThat(reading.payload().isReadable()).isFalse();
    }

    @Test
    void aReadThatStopsAtDamageIsNotTakenForTheEndOfItsLink() {
        SimLane lane = start(layout -> layout.virtualSegmentBytes = 8 << 10, 1).get(0);
        List<String> values = lane.fill(400);
        simulator.runFor(Duration.ofSeconds(5));
        lane.broker().disk().flipBit(lane.broker().oldestSealedFile(), 3000, 0);

        assertThat(lane.read(0)).isEqualTo(values);
    }

    @Test
    void oneSessionCatchesUpOnThousandsOfIndexedLanes() {
        List<SimLane> lanes = start(
                layout -> {
                    layout.virtualSegmentBytes = 160 << 10;
                    layout.segmentMemoryBytes = 512 << 10;
                    layout.checkpointIntervalBytes = 8 << 20;
                },
                3600);
        SimLane any = lanes.get(0);
        List<String> values = new ArrayList<>();
        // Each lane is in every third round, and a round about fills a link.
        for (int batch = 0; batch < 21 * 12; batch++) {
            int sequence = batch / 36;
            List<ByteBuf> chunks = new ArrayList<>();
            for (SimLane lane : lanes.subList(batch % 36 * 100, batch % 36 * 100 + 100)) {
                String value = lane.laneId() + ":" + sequence;
                values.add(value);
                chunks.add(TestChunks.chunk(lane.laneId(), 1, sequence, sequence, 10L * sequence, value));
            }
            assertThat(any.send(chunks.toArray(ByteBuf[]::new))
                            .in(simulator)
                            .response()
                            .refusals())
                    .isEmpty();
        }
        simulator.runUntilPolled("an index", () -> !runs(any, 1).isEmpty());

        long[] laneIds = lanes.stream().mapToLong(SimLane::laneId).toArray();
        assertThat(cluster.insist(any.brokerId(), new FindOffsets(any.logId(), laneIds, 30))
                        .response()
                        .offsets())
                .containsOnly(3);
        List<String> read = new ArrayList<>();
        for (int sequence = 0; read.size() < values.size(); sequence++) {
            long[] named = sequence == 0 ? laneIds : new long[0];
            Fetch fetch = new Fetch(any.logId(), 1, sequence, named, new long[named.length], 1 << 20, 1000);
            List<String> fetched =
                    TestChunks.values(cluster.insist(any.brokerId(), fetch).payload());
            assertThat(fetched).isNotEmpty();
            read.addAll(fetched);
        }
        Comparator<String> byLane = Comparator.comparing(value -> value.substring(0, value.indexOf(':')));
        read.sort(byLane);
        values.sort(byLane);
        assertThat(read).isEqualTo(values);
    }

    @Test
    void aSealedLaneEndsAfterItsLastChunks() {
        SimLane lane = start(layout -> {}, 1).get(0);
        List<String> values = lane.fill(3);
        Outcome<Fetch.Result> waiting = lane.fetch(3, 10_000);
        long keep = AlterStream.KEEP;
        cluster.insist(0, new AlterStream("s", LaneId.streamId(lane.laneId()), AlterStream.KEEP, keep, keep, true))
                .response();

        assertEnding(waiting, ErrorCode.SEALED, 3);
        Outcome<Fetch.Result> whole = lane.fetch(0, 1000);
        assertEnding(whole, ErrorCode.SEALED, 3);
        assertThat(TestChunks.values(whole.payload())).isEqualTo(values);
        assertEnding(lane.fetch(4, 1000), ErrorCode.OFFSET_OUT_OF_RANGE, 0);
        assertThat(groups(lane, 0, 10).response().groups()).containsExactly(new Group(0, 0, 3, true));
    }

    @Test
    void eachLogServesItsSpanOfAMovedLaneAndNamesNoEndWhileInDoubt() {
        cluster = SimCluster.start(layout -> {
            layout.brokers = 2;
            layout.separateBackups = 3;
        });
        simulator = cluster.simulator;
        List<SimLane> lanes = cluster.createLanes("s", SimCluster.spec(2, 3, Durability.REPLICATED));
        int index = lanes.get(0).brokerId() == 1 ? 0 : 1;
        SimLane old = lanes.get(index);
        List<String> values = old.fill(3);
        Outcome<Fetch.Result> waiting = old.fetch(3, 10_000);
        ShedLanes shed =
                new ShedLanes(old.logId(), epoch(old), lanes.get(1 - index).logId(), 1000, false);

        simulator.network().block(cluster.nodes.get(0).host(), old.broker().host());
        Outcome<ShedLanes.Result> moving = Outcome.of(asNode(old.brokerId()), shed);
        simulator.runFor(Duration.ofMillis(200));
        assertEnding(old.fetch(4, 1000), ErrorCode.UNAVAILABLE, 0);
        assertThat(refusal(old, FindOffsets.LATEST)).isEqualTo(ErrorCode.UNAVAILABLE);
        assertThat(groups(old, 0, 10).failure().error()).isEqualTo(ErrorCode.UNAVAILABLE);
        simulator.network().heal();
        assertThat(moving.in(simulator).response().lanes()).isEqualTo(1);

        assertEnding(waiting, ErrorCode.LANE_MOVED, 0);
        assertEnding(old.fetch(4, 1000), ErrorCode.LANE_MOVED, 0);
        Outcome<Fetch.Result> whole = old.fetch(0, 1000);
        assertEnding(whole, ErrorCode.LANE_MOVED, 0);
        assertThat(TestChunks.values(whole.payload())).isEqualTo(values);
        assertThat(old.offsetAt(1010)).isEqualTo(1);
        assertThat(refusal(old, 2000)).isEqualTo(ErrorCode.LANE_MOVED);
        assertThat(refusal(old, FindOffsets.LATEST)).isEqualTo(ErrorCode.LANE_MOVED);
        assertThat(groups(old, 0, 10).response())
                .isEqualTo(new ListGroups.Result(List.of(new Group(0, 0, 3, true)), false, true));

        simulator.runFor(Duration.ofSeconds(1));
        SimLane next = cluster.lanesOf("s").get(index);
        assertThat(next.store(next.chunk(3, "later"))).isEqualTo(3);
        assertEnding(next.fetch(2, 1000), ErrorCode.LANE_MOVED, 0);
        assertThat(next.read(3)).containsExactly("later");
        assertThat(groups(next, 0, 10).response().groups()).containsExactly(new Group(1, 3, 4, false));
    }

    @Test
    void groupsAreListedInPagesAndClippedToTheStart() {
        SimLane lane = start(layout -> layout.groupBytes = 10 * 1500, 1).get(0);
        IntStream.range(0, 205).forEach(i -> lane.store(lane.chunk(i, ".".repeat(1350))));
        List<Group> all = IntStream.rangeClosed(0, 20)
                .mapToObj(i -> new Group(i, 10L * i, Math.min(205, 10L * i + 10), i < 20))
                .toList();

        assertThat(groups(lane, 0, 256).response()).isEqualTo(new ListGroups.Result(all, false, false));
        assertThat(groups(lane, 35, 4).response()).isEqualTo(new ListGroups.Result(all.subList(3, 7), true, false));
        assertThat(groups(lane, 190, 2).response()).isEqualTo(new ListGroups.Result(all.subList(19, 21), false, false));
        assertThat(groups(lane, 205, 2).response().groups()).isEmpty();
        assertThat(groups(lane, 0, 0).failure().error()).isEqualTo(ErrorCode.INVALID_REQUEST);

        trim(lane, 57);
        assertThat(groups(lane, 0, 2).response().groups()).containsExactly(new Group(5, 57, 60, true), all.get(6));
        assertThat(cluster.metric("braid.broker.read.ahead.bytes")).isZero();
    }

    @Test
    void aSparseLaneIsSoughtAndWalkedWithoutAProbePerLink() {
        List<SimLane> lanes = start(HistoryTest::withTinyLinks, 2);
        // No further run falls due at this length, whose reads would be counted too.
        List<String> values = interleave(lanes, 550, 140);
        simulator.runUntilPolled("two levels", () -> runs(lanes.get(1), 2).size() == 2);
        assertFewReads(lanes.get(1), values);

        lanes.get(1).broker().process().kill();
        cluster.startAll();
        simulator.runFor(Duration.ofSeconds(20));
        assertFewReads(cluster.awaitOwner("s", 1), values);
    }

    @Test
    void aLaneInEveryLinkNeedsNoIndexAndOneReadPerLink() {
        SimLane lane = start(layout -> layout.virtualSegmentBytes = 8 << 10, 1).get(0);
        List<String> values = lane.fill(600);
        simulator.runFor(Duration.ofSeconds(10));

        assertThat(describe(lane).index()).isEmpty();
        assertThat(readsOf(() -> assertThat(lane.read(0)).isEqualTo(values)))
                .isBetween(30L, (long) describe(lane).chain().size());
    }

    @Test
    void anUnreadableRunIsPassedOverAndBuiltAgain() {
        List<SimLane> lanes = start(HistoryTest::withTinyLinks, 2);
        SimLane sparse = lanes.get(1);
        List<String> values = interleave(lanes, 280, 40);
        simulator.runUntilPolled("two levels", () -> !runs(sparse, 2).isEmpty());

        for (int level = 1; level <= 2; level++) {
            simulator.runFor(Duration.ofSeconds(2));
            IndexRun lost = runs(sparse, level).get(level == 1 ? 2 : 0);
            String file = sparse.logId() + "-" + lost.segment().segmentId() + ".sealed";
            cluster.nodes.forEach(node -> node.disk().makeUnreadable(file));
            assertFinds(sparse, values);
            simulator.runUntilPolled(
                    "another run",
                    () -> runs(sparse, lost.level()).stream()
                            .anyMatch(run -> run.lastPlace() == lost.lastPlace()
                                    && run.segment().segmentId()
                                            > lost.segment().segmentId()));
            assertFinds(sparse, values);
        }
        cluster.awaitHealthy();
    }

    @Test
    void runsGoWhenTheirLinksAreCleanedAway() {
        SimLane busy = start(HistoryTest::withTinyLinks, 0).get(0);
        SimLane sparse = createBeside(busy);
        List<String> values = interleave(List.of(busy, sparse), 100, 20);
        simulator.runUntilPolled("an index", () -> runs(sparse, 1).size() >= 6);

        cluster.insist(0, new DeleteStreams(1, List.of("s"))).response();
        simulator.runUntilPolled("no index", () -> {
            assertFinds(sparse, values);
            return describe(sparse).index().isEmpty();
        });
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void searchesAgreeWithWhatWasWrittenWhileLinksAreMergedAndIndexed(long seed) {
        List<SimLane> lanes = start(HistoryTest::withTinyLinks, 4);
        Random random = new Random(seed);
        int[] oneIn = {1, 3, 20, 90};
        int[] starts = new int[lanes.size()];
        List<List<String>> values = IntStream.range(0, lanes.size())
                .<List<String>>mapToObj(i -> new ArrayList<>())
                .toList();
        for (int round = 0; round < 600; round++) {
            for (int i = 0; i < lanes.size(); i++) {
                if (random.nextInt(oneIn[i]) == 0) {
                    append(lanes.get(i), values.get(i), i == 0 ? LINK : "v" + round);
                }
            }
            if (round > 300 && random.nextInt(15) == 0) {
                int trimmed = random.nextInt(4) == 0 ? 1 : 0;
                starts[trimmed] = Math.min(values.get(trimmed).size(), starts[trimmed] + random.nextInt(30));
                trim(lanes.get(trimmed), starts[trimmed]);
            }
            simulator.runFor(Duration.ofMillis(30));
            int i = random.nextInt(1, lanes.size());
            List<String> written = values.get(i);
            int offset = random.nextInt(starts[i], written.size() + 1);
            assertThat(lanes.get(i).offsetAt(10L * offset)).isEqualTo(offset);
            if (round % 10 == 0) {
                assertThat(lanes.get(i).read(offset)).isEqualTo(written.subList(offset, written.size()));
            }
        }
        assertThat(cluster.metric("braid.broker.rewritten.bytes")).isPositive();
        assertThat(describe(lanes.get(0)).index()).isNotEmpty();
    }

    private static void withTinyLinks(SimLayout layout) {
        layout.virtualSegmentBytes = 2 << 10;
        layout.segmentMemoryBytes = 16 << 10;
        layout.groupBytes = 100;
    }

    /** The stream "s", with so many lanes in a log of its own, or for 0 with one lane in a shared log. */
    private List<SimLane> start(Consumer<SimLayout> change, int lanes) {
        cluster = SimCluster.start(change);
        simulator = cluster.simulator;
        return cluster.createLanes(
                "s", new StreamSpec(Math.max(1, lanes), 1, 3, Durability.REPLICATED, Math.min(1, lanes), 1 << 20, 0));
    }

    private SimLane createBeside(SimLane other) {
        return cluster.createLanes("t", SimCluster.spec(6, 3, Durability.REPLICATED)).stream()
                .filter(lane -> lane.logId() == other.logId())
                .findFirst()
                .orElseThrow();
    }

    /** Fills links with the first lane, gives the second a record in some, and returns the values of those. */
    private static List<String> interleave(List<SimLane> lanes, int links, int linksPerRecord) {
        List<String> busy = new ArrayList<>();
        List<String> sparse = new ArrayList<>();
        for (int i = 0; i < links; i++) {
            append(lanes.get(0), busy, LINK);
            if (i % linksPerRecord == 3) {
                append(lanes.get(1), sparse, "v" + i);
            }
        }
        return sparse;
    }

    /** A record's time is ten times its offset. */
    private static void append(SimLane lane, List<String> values, String value) {
        int offset = values.size();
        lane.store(TestChunks.chunk(lane.laneId(), 1, offset, offset, 10L * offset, value));
        values.add(value);
    }

    private void assertFewReads(SimLane lane, List<String> values) {
        assertThat(readsOf(() -> assertThat(lane.read(0)).isEqualTo(values))).isBetween(4L, 6L * values.size());
        for (int i = 0; i < values.size(); i++) {
            int offset = i;
            assertThat(readsOf(() -> assertThat(lane.offsetAt(10L * offset)).isEqualTo(offset)))
                    .isBetween(1L, 12L);
            assertThat(readsOf(() -> assertThat(TestChunks.values(
                                    lane.fetch(offset, 1000).in(simulator).payload()))
                            .containsExactly(values.get(offset))))
                    .isBetween(1L, 12L);
        }
        assertThat(readsOf(() ->
                        assertThat(groups(lane, 0, 256).response().groups()).hasSameSizeAs(values)))
                .isLessThan(8L * values.size());
    }

    private static void assertFinds(SimLane lane, List<String> values) {
        for (int offset = 0; offset < values.size(); offset++) {
            assertThat(lane.offsetAt(10L * offset)).isEqualTo(offset);
            assertThat(lane.read(offset)).isEqualTo(values.subList(offset, values.size()));
        }
    }

    private void assertEnding(Outcome<Fetch.Result> fetch, ErrorCode error, long offset) {
        assertThat(fetch.in(simulator).response().failures()).singleElement().satisfies(ending -> {
            assertThat(ending.failure().error()).isEqualTo(error);
            assertThat(ending.resumeOffset()).isEqualTo(offset);
        });
    }

    private long readsOf(Runnable action) {
        long before = cluster.metric(READS);
        action.run();
        return cluster.metric(READS) - before;
    }

    private ErrorCode refusal(SimLane lane, long timestamp) {
        FindOffsets.Result result = lane.find(timestamp).in(simulator).response();
        return result.refusals().get(0).failure().error();
    }

    private void trim(SimLane lane, long offset) {
        TrimLanes request = new TrimLanes(lane.logId(), new long[] {lane.laneId()}, new long[] {offset});
        assertThat(cluster.insist(lane.brokerId(), request).response().offsets())
                .containsExactly(offset);
    }

    private Outcome<ListGroups.Result> groups(SimLane lane, long fromOffset, int limit) {
        ListGroups request = new ListGroups(lane.logId(), lane.laneId(), fromOffset, limit);
        return Outcome.of(cluster.endpoint(lane.brokerId()), request).in(simulator);
    }

    private List<IndexRun> runs(SimLane lane, int level) {
        return describe(lane).index().stream()
                .filter(run -> run.level() == level)
                .toList();
    }

    private DescribeLog.Result describe(SimLane lane) {
        return askLeader(new DescribeLog(lane.logId(), epoch(lane))).response();
    }

    private Outcome<DescribeLog.Result> askLeader(DescribeLog request) {
        return Outcome.of(asNode(cluster.status().leaderId()), request).in(simulator);
    }

    private Connection asNode(int nodeId) {
        return nodeConnections.computeIfAbsent(nodeId, id -> cluster.connect(id, true));
    }

    private int epoch(SimLane lane) {
        return IntStream.range(0, 10)
                .filter(epoch -> askLeader(new DescribeLog(lane.logId(), epoch)).succeeded())
                .findFirst()
                .orElseThrow();
    }
}
