package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.batch.ChunkSealer;
import io.braid.internal.protocol.batch.Codec;
import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.sim.Outcome;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class WritePathTest {
    private static final Duration A_WHILE = Duration.ofMillis(300);

    @ParameterizedTest
    @CsvSource({"2,0", "3,0", "5,0", "1,1", "3,3", "5,5"})
    void nothingIsAcknowledgedOrReadableUntilEveryReplicaHasIt(int replicas, int separateBackups) {
        SimCluster cluster = SimCluster.start(layout -> {
            layout.brokers = separateBackups > 0 ? 1 : replicas;
            layout.separateBackups = separateBackups;
        });
        SimLane lane = cluster.createLanes("s", SimCluster.spec(1, replicas, Durability.REPLICATED))
                .get(0);
        int offset = 0;
        for (SimNode backup : cluster.nodes) {
            if (backup == lane.broker()) {
                continue;
            }
            cluster.simulator.network().block(lane.broker().host(), backup.host());
            Outcome<Fetch.Result> fetched = lane.fetch(offset, 5000);
            Outcome<Produce.Result> stored = lane.send(lane.chunk(offset, "value"));
            cluster.simulator.runFor(A_WHILE);
            assertThat(stored.isDone())
                    .as("acknowledged without node %d", backup.id())
                    .isFalse();
            assertThat(fetched.isDone())
                    .as("readable without node %d", backup.id())
                    .isFalse();

            cluster.simulator.network().heal();
            assertThat(stored.in(cluster.simulator).response().offsets()).containsExactly(offset++);
            assertThat(TestChunks.values(fetched.in(cluster.simulator).payload()))
                    .containsExactly("value");
        }
        assertThat(cluster.nodes)
                .filteredOn(node -> node.metric("braid.backup.written.bytes") > 0)
                .hasSize(replicas);
    }

    @ParameterizedTest
    @EnumSource(Durability.class)
    void onlyFsyncDurabilityWaitsForTheDisks(Durability durability) {
        SimCluster cluster = SimCluster.start(layout -> {});
        SimLane lane =
                cluster.createLanes("s", SimCluster.spec(1, 3, durability)).get(0);
        lane.store(lane.chunk(0, "value"));
        assertThat(cluster.nodes)
                .allMatch(node -> (node.disk().unsyncedBytes() == 0) == (durability == Durability.FSYNC));

        cluster.simulator.runFor(A_WHILE);
        assertThat(cluster.nodes).allMatch(node -> node.disk().unsyncedBytes() == 0);
    }

    @Test
    void chunksOfManyStreamsLeaveInOneReplicationWrite() {
        SimCluster cluster = SimCluster.start(layout -> {
            layout.brokers = 1;
            layout.separateBackups = 3;
        });
        List<SimLane> lanes = IntStream.range(0, 50)
                .mapToObj(i -> cluster.createLane("s" + i))
                .toList();
        lanes.get(0).store(lanes.get(0).chunk(0, "opens the replicas"));
        long writesBefore = cluster.metric("braid.broker.replication.writes");
        int diskWritesBefore = cluster.nodes.get(1).disk().writes();

        Outcome<Produce.Result> stored = lanes.get(0)
                .send(lanes.stream().map(lane -> lane.chunk(1, "value")).toArray(ByteBuf[]::new));

        assertThat(stored.in(cluster.simulator).response().refusals()).isEmpty();
        assertThat(cluster.metric("braid.broker.replication.writes")).isEqualTo(writesBefore + 1);
        assertThat(cluster.nodes.get(1).disk().writes()).isEqualTo(diskWritesBefore + 1);
        assertThat(lanes).allSatisfy(lane -> assertThat(lane.read(0)).endsWith("value"));
    }

    @Test
    void aResentChunkIsStoredOnceAndGetsItsOriginalOffset() {
        SimCluster cluster = SimCluster.start(layout -> {});
        SimLane lane = cluster.createLane("s");
        ByteBuf first = TestChunks.chunk(lane.laneId(), 1, 0, 0, 1000, "a", "b");
        ByteBuf second = TestChunks.chunk(lane.laneId(), 1, 2, 0, 1000, "d");
        assertThat(lane.store(first)).isZero();
        assertThat(lane.store(lane.chunk(0, "c"))).isEqualTo(2);
        assertThat(lane.store(second)).isEqualTo(3);

        assertThat(lane.send(first, second).in(cluster.simulator).response().offsets())
                .containsExactly(0, 3);
        assertThat(lane.read(0)).containsExactly("a", "b", "c", "d");
    }

    @Test
    void aDuplicateWaitsForItsOriginal() {
        SimCluster cluster = SimCluster.start(layout -> {});
        SimLane lane = cluster.createLane("s");
        cluster.remoteBackup(lane).process().pause();
        lane.send(lane.chunk(0, "value"));
        Outcome<Produce.Result> duplicate = lane.send(lane.chunk(0, "value"));
        cluster.simulator.runFor(A_WHILE);
        assertThat(duplicate.isDone()).isFalse();

        cluster.remoteBackup(lane).process().resume();
        assertThat(duplicate.in(cluster.simulator).response().offsets()).containsExactly(0);
    }

    @Test
    void aChunkWaitsItsTurnUnlessItsProducerGaveUpOnTheOnesBefore() {
        SimLane lane = SimCluster.start(layout -> {}).createLane("s");
        ByteBuf early = TestChunks.chunk(lane.laneId(), SimLane.PRODUCER, 1, 0, 1000, "early");
        assertThat(lane.refusalOf(early).error()).isEqualTo(ErrorCode.OUT_OF_ORDER);

        assertThat(lane.store(lane.chunk(1, "goes on"))).isZero();
        assertThat(lane.refusalOf(lane.chunk(0, "given up")).error()).isEqualTo(ErrorCode.STALE_SEQUENCE);
        assertThat(lane.read(0)).containsExactly("goes on");
    }

    @Test
    void sequencesWrapAround() {
        SimLane lane = SimCluster.start(layout -> {}).createLane("s");
        int last = Integer.MAX_VALUE;
        ByteBuf wrapping = TestChunks.chunk(lane.laneId(), 1, last, last, 1000, "a", "b");
        ByteBuf after = TestChunks.chunk(lane.laneId(), 1, 1, last, 1000, "c");
        assertThat(Stream.of(wrapping, after, wrapping, after).map(lane::store)).containsExactly(0L, 2L, 0L, 2L);
    }

    @Test
    void aBadChunkIsRefusedAloneWithItsCause() {
        SimCluster cluster = SimCluster.start(layout -> {});
        SimLane lane = cluster.createLanes("s", new StreamSpec(1, 1, 3, Durability.REPLICATED, 0, 1024, 0))
                .get(0);
        ByteBuf flipped = TestChunks.chunk(lane.laneId(), 1, 0, 0, 1000, "value");
        flipped.setByte(flipped.writerIndex() - 3, '?');
        ByteBuf miscounted = TestChunks.chunk(lane.laneId(), 2, 0, 0, 1000, "value");
        ChunkSealer sealer = new ChunkSealer();
        sealer.address(sealer.finish(miscounted, 2, 1000, 1000, Codec.NONE, 2, 0), lane.laneId(), 0);

        Produce.Result result = lane.send(
                        lane.chunk(0, "before"),
                        flipped,
                        miscounted,
                        TestChunks.chunk(lane.laneId(), 3, 0, 0, 1000, "x".repeat(1025)),
                        TestChunks.chunk(LaneId.of(99, 0), 4, 0, 0, 1000, "value"),
                        lane.chunk(1, "after"))
                .in(cluster.simulator)
                .response();

        assertThat(result.offsets()).containsExactly(0, -1, -1, -1, -1, 1);
        assertThat(result.refusals())
                .extracting(refusal -> refusal.failure().error())
                .containsExactly(
                        ErrorCode.CORRUPT_CHUNK,
                        ErrorCode.INVALID_RECORDS,
                        ErrorCode.RECORD_TOO_LARGE,
                        ErrorCode.UNKNOWN_LANE);
        assertThat(result.refusals().get(0).failure().message()).contains("checksum");
        assertThat(lane.read(0)).containsExactly("before", "after");
    }

    @Test
    void aSmallRequestThatInflatesALotIsCheckedOverSeveralTurns() {
        SimCluster cluster = SimCluster.start(layout -> {});
        SimLane lane = cluster.createLane("s");
        ChunkSealer sealer = new ChunkSealer();
        ByteBuf[] chunks = new ByteBuf[6];
        for (int i = 0; i < chunks.length; i++) {
            ByteBuf plain = TestChunks.chunk(lane.laneId(), 1, i, 0, 1000, "x".repeat(5 << 20));
            chunks[i] = sealer.finish(plain, 1, 1000, 1000, Codec.ZSTD, 1, i);
            sealer.address(chunks[i], lane.laneId(), 0);
        }
        assertThat(lane.send(chunks).in(cluster.simulator).response().offsets()).containsExactly(0, 1, 2, 3, 4, 5);
        assertThat(cluster.metric("braid.broker.replication.writes")).isGreaterThan(1);
    }

    @Test
    void aCutOffChunkRefusesItsSection() {
        SimLane lane = SimCluster.start(layout -> {}).createLane("s");
        ByteBuf chunk = lane.chunk(0, "value");
        assertThat(lane.refusalOf(chunk.slice(0, chunk.readableBytes() - 1)).error())
                .isEqualTo(ErrorCode.CORRUPT_CHUNK);
        assertThat(lane.store(chunk)).isZero();
    }

    @Test
    void aPausedBackupSlowsProducersDownWithinTheBudgets() {
        SimCluster cluster = SimCluster.start(layout -> {});
        SimLane lane = cluster.createLane("s");
        String value = "x".repeat(4000);
        cluster.remoteBackup(lane).process().pause();
        List<Outcome<Produce.Result>> sent = IntStream.range(0, 500)
                .mapToObj(i -> lane.send(TestChunks.chunk(lane.laneId(), 1, i, Math.max(0, i - 200), 1000, value)))
                .toList();
        cluster.simulator.runFor(Duration.ofSeconds(1));

        assertThat(sent).noneMatch(Outcome::isDone);
        assertThat(lane.broker().metric("braid.broker.segment.bytes"))
                .isLessThanOrEqualTo(cluster.layout.segmentMemoryBytes);
        assertThat(lane.broker().metric("braid.node.request.bytes"))
                .isLessThan(cluster.layout.requestMemoryBytes + 2L * value.length());

        cluster.remoteBackup(lane).process().resume();
        assertThat(sent.get(499).in(cluster.simulator).response().offsets()).containsExactly(499);
        assertThat(lane.read(0)).hasSize(500);
    }

    @Test
    void aLogThatCannotBeReplicatedSaysWhyAndHoldsNoRequests() {
        SimCluster cluster = SimCluster.start(layout -> {});
        SimLane lane = cluster.createLane("s");
        cluster.nodes.stream()
                .filter(node -> node != lane.broker())
                .forEach(node -> node.process().kill());
        for (int attempt = 0; attempt < 3; attempt++) {
            Failure failure = lane.refusalOf(lane.chunk(0, "value"));
            assertThat(failure.retriable()).isTrue();
            assertThat(failure.message()).contains("cannot be replicated", "1 of the 3 can be reached");
        }
        assertThat(lane.broker().metric("braid.node.request.bytes")).isZero();

        cluster.startAll();
        assertThat(lane.store(lane.chunk(0, "value"))).isZero();
        assertThat(lane.read(0)).containsExactly("value");
    }

    @Test
    void aChunkLargerThanTheWholeMemoryStillGoesThrough() {
        SimCluster cluster = SimCluster.start(layout -> {});
        SimLane lane = cluster.createLane("s");
        String huge = "x".repeat(3 * cluster.layout.segmentMemoryBytes);
        lane.send(lane.chunk(0, "before"), lane.chunk(1, huge), lane.chunk(2, "after"))
                .in(cluster.simulator);
        assertThat(lane.read(0)).containsExactly("before", huge, "after");
        assertThat(lane.broker().metric("braid.broker.segment.bytes"))
                .isLessThanOrEqualTo(cluster.layout.segmentMemoryBytes);
    }

    @Test
    void aLaneIsCutIntoGroupsOfTheSetSizeAcrossRestarts() {
        SimCluster cluster = SimCluster.start(layout -> {});
        SimLane lane = cluster.createLane("s");
        lane.fill(100);
        cluster.killAll();
        cluster.startAll();
        IntStream.range(100, 150).forEach(i -> lane.store(lane.chunk(i, i + ".".repeat(500))));

        Map<Integer, Integer> groupBytes = new TreeMap<>();
        for (ByteBuf chunks = lane.readChunks(0); chunks.isReadable(); ) {
            int length = Entry.length(chunks, chunks.readerIndex());
            groupBytes.merge(Chunk.group(chunks, chunks.readerIndex()), length, Integer::sum);
            chunks.skipBytes(length);
        }
        assertThat(groupBytes).containsOnlyKeys(0, 1, 2, 3, 4, 5);
        groupBytes.remove(5);
        assertThat(groupBytes.values())
                .allSatisfy(bytes ->
                        assertThat(bytes).isBetween(cluster.layout.groupBytes - 620, cluster.layout.groupBytes));
    }

    @Test
    void eachVirtualSegmentPicksItsBackupsAfresh() {
        SimCluster cluster = SimCluster.start(layout -> layout.brokers = 5);
        SimLane lane = cluster.createLanes("s", SimCluster.spec(1, 2, Durability.REPLICATED))
                .get(0);
        lane.fill(500);
        long own = lane.broker().metric("braid.backup.written.bytes");
        assertThat(cluster.metric("braid.backup.written.bytes")).isEqualTo(2 * own);
        assertThat(cluster.nodes).allMatch(node -> node.metric("braid.backup.written.bytes") > 0);
    }
}
