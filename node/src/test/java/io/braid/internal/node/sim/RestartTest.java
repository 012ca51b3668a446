package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestartTest {
    private final SimCluster cluster = SimCluster.start(layout -> {});
    private final Simulator simulator = cluster.simulator;
    private final SimLane lane = cluster.createLane("s");

    @Test
    void everyRestartKeepsEveryRecordAtItsOffset() {
        List<String> values = new ArrayList<>(lane.fill(200));
        for (int restart = 0; restart < 3; restart++) {
            restartAll();
            assertThat(lane.store(lane.chunk(values.size(), "after " + restart)))
                    .isEqualTo(values.size());
            values.add("after " + restart);
            assertThat(lane.read(0)).isEqualTo(values);
        }
    }

    @Test
    void aChunkResentAfterARestartIsStoredOnceEvenWhenOnlyACheckpointRemembersIt() {
        ByteBuf chunk = TestChunks.chunk(lane.laneId(), 1, 0, 0, 1000, "once");
        lane.store(chunk);
        lane.fill(300);
        simulator.runFor(Duration.ofSeconds(1));
        restartAll();
        assertThat(lane.store(chunk)).isZero();
        assertThat(lane.read(0)).containsOnlyOnce("once");
    }

    @Test
    void replayStartsAtTheLastCheckpointHoweverLongTheLogIs() {
        for (int i = 0; i < 1000; i++) {
            lane.store(lane.chunk(i, ".".repeat(500)));
            simulator.runFor(Duration.ofMillis(20));
        }
        restartAll();
        assertThat(cluster.metric("braid.broker.replayed.bytes"))
                .isBetween(1L, 2L * cluster.layout.checkpointIntervalBytes);
        assertThat(lane.offsetAt(FindOffsets.LATEST)).isEqualTo(1000);
    }

    @Test
    void aTailThatReachedOnlySomeReplicasEndsUpOnAllOfThem() {
        lane.store(lane.chunk(0, "acknowledged"));
        simulator
                .network()
                .block(lane.broker().host(), cluster.remoteBackup(lane).host());
        lane.send(lane.chunk(1, "unconfirmed"));
        simulator.runFor(Duration.ofMillis(100));
        cluster.killAll();
        simulator.network().heal();
        cluster.startAll();

        assertThat(lane.store(lane.chunk(1, "unconfirmed"))).isEqualTo(1);
        assertThat(lane.read(0)).containsExactly("acknowledged", "unconfirmed");
        simulator.runFor(Duration.ofSeconds(5));
        assertThat(cluster.nodes).allMatch(node -> node.metric("braid.backup.replicas") == 1);
        assertThat(cluster.metric("braid.backup.damaged")).isZero();
    }

    @Test
    void whatWasSentAgainAfterABackupRestartedCountsOnce() {
        lane.store(lane.chunk(0, "a"));
        cluster.remoteBackup(lane).process().kill();
        Outcome<Produce.Result> stored = lane.send(lane.chunk(1, "b"));
        simulator.runFor(Duration.ofMillis(100));
        cluster.startAll();
        assertThat(stored.in(simulator).response().offsets()).containsExactly(1);

        restartAll();
        assertThat(lane.read(0)).containsExactly("a", "b");
    }

    @Test
    void aReplicaThatLostItsUnsyncedTailDoesNotShortenTheOthers() {
        List<String> values = lane.fill(20);
        cluster.killAll();
        lane.broker().losePower();
        cluster.remoteBackup(lane).losePower();
        cluster.startAll();
        assertThat(lane.read(0)).isEqualTo(values);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 20, 50, 53, 60, 110, 200})
    void powerLossEverywhereTakesAtMostWhatWasNotSynced(int unsyncedChunks) {
        SimLane single = cluster.createLanes("t", SimCluster.spec(1, 1, Durability.REPLICATED))
                .get(0);
        List<String> synced = single.fill(100);
        simulator.runFor(Duration.ofSeconds(1));
        IntStream.range(100, 100 + unsyncedChunks).forEach(i -> single.store(single.chunk(i, ".".repeat(500))));
        simulator.runFor(Duration.ofMillis(20));
        cluster.killAll();
        cluster.nodes.forEach(node -> node.losePower());
        cluster.startAll();
        assertThat(single.readUntilLoss()).startsWith(synced.toArray(String[]::new));
    }

    @Test
    void fsyncDurabilitySurvivesPowerLossEverywhere() {
        SimLane synced = cluster.createLanes("t", SimCluster.spec(1, 3, Durability.FSYNC))
                .get(0);
        List<String> values = synced.fill(120);
        cluster.killAll();
        cluster.nodes.forEach(node -> node.losePower());
        cluster.startAll();
        assertThat(synced.read(0)).isEqualTo(values);
    }

    @Test
    void aFencedBrokerNeitherAcknowledgesNorNamesAnEnd() {
        lane.store(lane.chunk(0, "a"));
        Endpoint backup = cluster.connect(cluster.remoteBackup(lane).id(), true);
        Outcome.of(backup, new Fence(lane.logId(), 99, new long[0]))
                .in(simulator)
                .response();

        assertThat(lane.find(FindOffsets.LATEST).in(simulator).failure().error())
                .isEqualTo(ErrorCode.NOT_OWNER);
        assertThat(lane.refusalOf(lane.chunk(1, "b")).error()).isEqualTo(ErrorCode.NOT_OWNER);
    }

    @Test
    void anIdleProducerIsForgottenAfterItsExpiry() {
        lane.store(lane.chunk(0, "a"));
        assertThat(cluster.metric("braid.broker.producer.states")).isOne();
        simulator.runFor(Limits.PRODUCER_EXPIRY.multipliedBy(3).dividedBy(2).plusMinutes(1));
        assertThat(cluster.metric("braid.broker.producer.states")).isZero();
    }

    private void restartAll() {
        cluster.killAll();
        cluster.startAll();
    }
}
