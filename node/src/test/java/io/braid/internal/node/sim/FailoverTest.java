package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class FailoverTest {
    private final SimCluster cluster = SimCluster.start(layout -> layout.brokers = 4);
    private final Simulator simulator = cluster.simulator;
    private final SimLane lane = cluster.createLane("s");

    @Test
    void anotherBrokerTakesADeadOnesLogAndStillKnowsItsDuplicates() {
        List<String> values = lane.fill(100);
        lane.broker().process().kill();
        SimLane moved = cluster.awaitMove("s", lane);
        assertThat(moved.store(TestChunks.chunk(lane.laneId(), SimLane.PRODUCER, 99, 99, 1, values.get(99))))
                .isEqualTo(99);
        assertThat(moved.read(0)).isEqualTo(values);

        cluster.startAll();
        assertThat(cluster.awaitMove("s", moved).brokerId()).isEqualTo(lane.brokerId());
        assertThat(lane.read(0)).isEqualTo(values);
    }

    @Test
    void aBrokerThatWakesUpDeposedAcknowledgesNothing() {
        lane.store(lane.chunk(0, "a"));
        lane.broker().process().pause();
        Outcome<Produce.Result> late = lane.send(TestChunks.chunk(lane.laneId(), 1, 0, 0, 1, "late"));
        SimLane moved = cluster.awaitMove("s", lane);
        moved.store(moved.chunk(1, "b"));

        lane.broker().process().resume();
        assertThat(late.in(simulator).response().offsets()).containsExactly(-1);
        assertThat(moved.read(0)).containsExactly("a", "b");
    }

    @Test
    void aSlowBackupIsReplaced() {
        lane.store(lane.chunk(0, "a"));
        SimNode slow = cluster.otherHolders(lane).get(0);
        simulator.network().block(lane.broker().host(), slow.host());
        assertThat(lane.store(lane.chunk(1, "b"))).isEqualTo(1);
        assertThat(lane.read(0)).containsExactly("a", "b");
    }

    @Test
    void aBackupThatStaysSlowIsTriedLessAndLessOftenAndIsNamed() {
        SimCluster apart = startApart();
        // If the leader could not reach the backup either, it would mark it down.
        SimLane only = apart.createLanes("s", SimCluster.spec(3, 3, Durability.REPLICATED)).stream()
                .filter(each -> each.brokerId() != apart.consensus.leaderId())
                .findAny()
                .orElseThrow();
        apart.simulator.runFor(Duration.ofSeconds(10));
        apart.simulator.network().block(only.broker().host(), apart.nodes.get(5).host());
        int stalls = 0;
        for (int i = 0; i < 200; i++) {
            Outcome<Produce.Result> sent = only.send(only.chunk(i, "a"));
            apart.simulator.runFor(Duration.ofSeconds(1));
            stalls += sent.isDone() ? 0 : 1;
            assertThat(sent.in(apart.simulator).response().offsets()).containsExactly(i);
        }
        assertThat(stalls).isBetween(2, 5);
        assertThat(apart.status().problems()).anyMatch(problem -> problem.matches("Node 5 .* avoided .*"));
    }

    @Test
    void aBrokerThatCannotBeHeardLosesItsLogsForGood() {
        SimLane cut = cluster.createLanes("t", SimCluster.spec(4, 3, Durability.REPLICATED)).stream()
                .filter(each -> each.brokerId() == 3)
                .findAny()
                .orElseThrow();
        cut.store(cut.chunk(0, "a"));
        cluster.nodes
                .subList(0, 3)
                .forEach(other ->
                        simulator.network().block(other.host(), cut.broker().host()));
        simulator.runFor(Duration.ofSeconds(25));
        for (int i = 0; i < 60; i++) {
            simulator.runFor(Duration.ofSeconds(1));
            assertThat(cluster.lanesOf("t")).noneMatch(each -> each.brokerId() == 3);
        }
        assertThat(cluster.awaitOwner("t", LaneId.index(cut.laneId())).read(0)).containsExactly("a");
    }

    @Test
    void withoutAQuorumSparesAreKeptUntilTheirFailedBackupAnswersAgain() {
        SimCluster apart = startApart();
        SimLane only = apart.createLane("s");
        only.store(only.chunk(0, "a"));
        setQuorum(apart, false);
        apart.simulator.network().block(only.broker().host(), apart.nodes.get(5).host());
        Outcome<Produce.Result> held = only.send(only.chunk(1, "b"));
        apart.simulator.runFor(Duration.ofSeconds(40));
        assertThat(held.in(apart.simulator).response().offsets()).containsExactly(-1);

        apart.simulator.network().heal();
        apart.simulator.runFor(Duration.ofSeconds(10));
        assertThat(only.store(only.chunk(1, "b"))).isEqualTo(1);
    }

    @Test
    void aLogThatHasRunOutOfSparesRefusesWritesUntilTheQuorumIsBack() {
        setQuorum(cluster, false);
        String value = ".".repeat(3000);
        int stored = 0;
        while (lane.send(lane.chunk(stored, value))
                .in(simulator)
                .response()
                .refusals()
                .isEmpty()) {
            assertThat(++stored).isLessThan(100);
        }
        assertThat(stored).isGreaterThan(30);

        setQuorum(cluster, true);
        cluster.awaitHealthy();
        SimLane owner = cluster.awaitOwner("s");
        assertThat(owner.store(owner.chunk(stored, value))).isEqualTo(stored);
        assertThat(owner.read(0)).hasSize(stored + 1);
    }

    @Test
    void writesGoOnDownToMinReplicasAndAreRefusedBelow() {
        SimCluster apart = SimCluster.start(layout -> {
            layout.brokers = 1;
            layout.separateBackups = 3;
        });
        SimLane only = apart.createLane("s");
        apart.nodes.get(3).process().kill();
        assertThat(only.store(only.chunk(0, "two copies"))).isZero();
        assertThat(apart.status().problems()).isNotEmpty();

        apart.nodes.get(2).process().kill();
        assertThat(only.refusalOf(only.chunk(1, "one copy")).message()).contains("cannot be replicated");

        apart.startAll();
        assertThat(only.store(only.chunk(1, "one copy"))).isEqualTo(1);
        new ReplicaAudit(apart).check(Map.of(1L, 3));
    }

    @Test
    void writesAndReadsGoOnWithoutAQuorumUntilTheSegmentsAllocatedAheadRunOut() {
        setQuorum(cluster, false);
        List<String> values = lane.fill(150);
        assertThat(lane.read(0)).isEqualTo(values);
    }

    @Test
    void repairRefillsAWipedNodeSoThatTheTwoOtherCopiesCanGoToo() {
        List<String> values = lane.fill(300);
        List<SimNode> others =
                cluster.nodes.stream().filter(node -> node != lane.broker()).toList();
        wipe(List.of(lane.broker()));
        new ReplicaAudit(cluster).check(Map.of(1L, 3));

        wipe(others.subList(0, 2));
        assertThat(cluster.awaitOwner("s").read(0)).isEqualTo(values);
        assertThat(cluster.status().notices()).isEmpty();
    }

    @Test
    void aScrubFindsAndMendsDamageThatNobodyReads() {
        lane.fill(200);
        simulator.runFor(Duration.ofSeconds(10));
        lane.broker().disk().flipBit(lane.broker().oldestSealedFile(), 400, 0);
        simulator.runFor(SimLayout.SCRUB_INTERVAL.multipliedBy(3));
        cluster.awaitHealthy();
        new ReplicaAudit(cluster).check(Map.of(1L, 3));
    }

    @Test
    void aFullDiskIsLeftOutAndTheClusterGoesOn() {
        lane.store(lane.chunk(0, "a"));
        lane.broker().disk().setFull(true);
        assertThat(lane.store(lane.chunk(1, "b"))).isEqualTo(1);
        simulator.runFor(Duration.ofSeconds(4));
        assertThat(cluster.status().problems()).anyMatch(problem -> problem.contains("disk"));
        assertThat(lane.read(0)).containsExactly("a", "b");
    }

    @Test
    void afterPowerLossEverywhereLanesJumpAndReadersAreToldTheRange() {
        lane.store(lane.chunk(0, "synced"));
        simulator.runFor(Duration.ofSeconds(1));
        cluster.killAll();
        cluster.nodes.forEach(SimNode::losePower);
        cluster.startAll();

        SimLane owner = cluster.awaitOwner("s");
        assertThat(owner.store(owner.chunk(1, "after"))).isEqualTo(1_000_000_000_000_000L);
        assertThat(TestChunks.values(owner.fetch(0, 1000).in(simulator).payload()))
                .containsExactly("synced");
        Fetch.LaneFailure gap =
                owner.fetch(1, 1000).in(simulator).response().failures().get(0);
        assertThat(gap.failure().error()).isEqualTo(ErrorCode.DATA_LOST);
        assertThat(owner.read(gap.resumeOffset())).containsExactly("after");
        assertThat(cluster.status().notices()).hasSize(1);
    }

    @Test
    void whereEveryReplicaIsGoneTheLogWaitsUntilTheOperatorAcceptsTheLoss() {
        SimLane single = cluster.createLanes("t", SimCluster.spec(4, 1, Durability.REPLICATED)).stream()
                .filter(each -> each.brokerId() == 3)
                .findAny()
                .orElseThrow();
        single.fill(100);
        single.broker().process().kill();
        simulator.runFor(Duration.ofSeconds(20));
        assertThat(cluster.status().problems()).anyMatch(problem -> problem.contains("accept-loss"));

        assertThat(cluster.insist(0, new AcceptLoss(true)).response().losses()).isNotEmpty();
        SimLane owner = cluster.awaitOwner("t", LaneId.index(single.laneId()));
        assertThat(owner.store(owner.chunk(100, "after"))).isGreaterThan(100);
        assertThat(owner.fetch(0, 1000)
                        .in(simulator)
                        .response()
                        .failures()
                        .get(0)
                        .failure()
                        .error())
                .isEqualTo(ErrorCode.DATA_LOST);
    }

    @Test
    void aNodeThatLeavesHandsItsLogsOverFirst() {
        lane.store(lane.chunk(0, "a"));
        AtomicBoolean left = new AtomicBoolean();
        lane.broker().leave(() -> left.set(true));
        simulator.runUntil("it has left", left::get);
        assertThat(cluster.lanesOf("s").get(0).brokerId()).isNotEqualTo(lane.brokerId());
        assertThat(cluster.awaitOwner("s").read(0)).containsExactly("a");
    }

    /** Nodes 3 to 5 are the only backups, so every segment is on all of them. */
    private static SimCluster startApart() {
        return SimCluster.start(layout -> layout.separateBackups = 3);
    }

    private static void setQuorum(SimCluster of, boolean present) {
        of.nodes.forEach(node -> of.consensus.setIsolated(node.id(), !present));
        of.simulator.runFor(Duration.ofSeconds(10));
    }

    private void wipe(List<SimNode> nodes) {
        for (SimNode node : nodes) {
            node.process().kill();
            node.wipe();
        }
        cluster.startAll();
    }
}
