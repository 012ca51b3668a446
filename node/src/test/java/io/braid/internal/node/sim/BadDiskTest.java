package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class BadDiskTest {
    private static final Duration LONG_OVERDUE = Duration.ofSeconds(70);

    private SimCluster cluster;
    private Simulator simulator;
    private SimLane lane;

    @Test
    void sealsGoOnWithoutABackupWhoseSyncsHang() {
        start(3, 0);
        lane.broker().stall(SimNode.Calls.SYNCS);

        lane.fill(200);
        simulator.runFor(Duration.ofSeconds(9));

        assertThat(sealedFiles(cluster.remoteBackup(lane))).hasSizeGreaterThan(2);
    }

    @Test
    void aDiskThatHangsIsReportedOnlyWhenLongOverdueAndUntilItAnswers() {
        start(3, 0);
        for (SimNode.Calls calls : List.of(SimNode.Calls.SYNCS, SimNode.Calls.WRITES)) {
            lane.broker().stall(calls);
            simulator.runFor(Duration.ofSeconds(30));
            assertThat(cluster.status().problems()).noneMatch(problem -> problem.contains("disk"));

            simulator.runFor(LONG_OVERDUE.minusSeconds(30));
            assertThat(cluster.status().problems()).anyMatch(problem -> problem.contains("disk"));

            lane.broker().unstall();
            cluster.awaitHealthy();
        }
    }

    @Test
    void readsThatHangOnTheOwnDiskGoToAnotherReplica() {
        start(3, 0);
        List<String> values = lane.fill(300);
        lane.broker().stall(SimNode.Calls.READS);

        lane.fetch(0, 200);
        simulator.runFor(Duration.ofSeconds(12));

        assertThat(lane.read(0)).isEqualTo(values);
    }

    @Test
    void damageToAQuietLogsOpenReplicaIsMended() {
        start(3, 0);
        lane.fill(3);
        SimNode holder = cluster.remoteBackup(lane);
        holder.disk()
                .flipBit(
                        holder.disk().list().stream()
                                .filter(name -> name.endsWith(".open"))
                                .findFirst()
                                .orElseThrow(),
                        400,
                        0);

        simulator.runUntilPolled("a repair", () -> cluster.metric("braid.backup.repaired.bytes") > 0);

        cluster.awaitHealthy();
        new ReplicaAudit(cluster).check(Map.of(1L, 3));
    }

    @Test
    void aSegmentThatNoDiskCanReadCanBeGivenUp() {
        start(3, 0);
        lane.fill(100);
        simulator.runFor(Duration.ofSeconds(5));
        cluster.nodes.forEach(node -> node.disk().makeUnreadable(node.oldestSealedFile()));

        simulator.runFor(Duration.ofSeconds(90));

        assertThat(cluster.insist(0, new AcceptLoss(true)).response().losses()).hasSize(1);
        cluster.awaitHealthy();
    }

    @Test
    void repairLeavesTheControlLoopsSocketsToHeartbeats() {
        start(1, 3);
        lane.fill(200);
        SimNode wiped = cluster.nodes.get(3);
        wiped.process().kill();
        wiped.wipe();

        cluster.startAll();

        assertThat(wiped.metric("braid.backup.repaired.bytes")).isPositive();
        assertThat(wiped.controlPeers).containsExactly(SimLayout.address(0));
    }

    @Test
    void aNodeThatWasAwayDeletesItsDroppedReplicasWithoutAScrub() {
        cluster = SimCluster.start(layout -> {
            layout.brokers = 1;
            layout.separateBackups = 4;
        });
        SimNode away = cluster.nodes.get(4);
        away.scrubInterval = Duration.ofDays(10_000);
        away.process().kill();
        cluster.startAll();
        cluster.createLane("s").fill(300);
        cluster.simulator.runFor(Duration.ofSeconds(10));
        List<String> before = sealedFiles(away);
        away.process().pause();
        cluster.simulator.runFor(Duration.ofSeconds(30));

        away.process().resume();
        cluster.simulator.runFor(Duration.ofSeconds(5));

        assertThat(before).isNotEmpty();
        assertThat(away.disk().list()).doesNotContainAnyElementsOf(before);
    }

    @Test
    void aNodeStopsWhenAReplacementHasRunInItsPlace() {
        start(1, 3);
        List<String> values = lane.fill(100);
        SimNode original = cluster.nodes.get(3);
        Register replacement = new Register(
                SimCluster.CLUSTER_ID,
                3,
                "another folder",
                1,
                SimLayout.address(3),
                "",
                List.of(Role.BACKUP),
                1,
                3,
                1L << 30,
                1L << 30,
                Register.Loss.ANYTHING,
                List.of());

        Outcome.of(cluster.connect(0, true), replacement).in(simulator).response();
        simulator.runUntilPolled("a stop", () -> !original.stopReasons.isEmpty());

        assertThat(original.stopReasons).singleElement().asString().contains("Another process registered as node 3");
        cluster.awaitHealthy();
        assertThat(lane.read(0)).isEqualTo(values);
    }

    private void start(int brokers, int separateBackups) {
        cluster = SimCluster.start(layout -> {
            layout.brokers = brokers;
            layout.separateBackups = separateBackups;
        });
        simulator = cluster.simulator;
        lane = cluster.createLane("s");
    }

    private static List<String> sealedFiles(SimNode node) {
        return node.disk().list().stream()
                .filter(name -> name.endsWith(".sealed"))
                .toList();
    }
}
