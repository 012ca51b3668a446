package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.ChangeNode;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Rebalance;
import io.braid.internal.protocol.message.ShedLanes;
import io.braid.internal.protocol.sim.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BalanceTest {
    private static final long MIB = 1 << 20;

    @Test
    void theStatusGivesEachBrokersTrafficAcrossAChangeOfEpoch() {
        BusyBrokers cluster = cluster(false, 2, 1, 4);
        cluster.traffic = lane -> MIB;
        cluster.run(10);
        assertThat(cluster.lanesByNode()).containsExactly(2L, 2L);
        assertThat(mibPerSecond(cluster)).containsExactly(2L, 2L);

        cluster.crash(0);
        cluster.run(8);
        assertThat(mibPerSecond(cluster)).containsExactly(0L, 4L);

        cluster.traffic = lane -> 0;
        cluster.run(8);
        assertThat(mibPerSecond(cluster)).containsExactly(0L, 0L);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 4})
    void aFifthBrokerTakesItsShareOfTheWritesAndThenAllRest(int sharedLogs) {
        BusyBrokers cluster = cluster(true, 4, sharedLogs, 256);
        cluster.traffic = lane -> MIB / 8;
        cluster.noise = 0.2;
        cluster.run(60);
        assertThat(cluster.sheds).isEmpty();

        cluster.join(4);
        cluster.run(25);
        assertThat(cluster.sharesByNode()).allMatch(share -> share >= 17 && share <= 23, "near a fifth");
        assertThat(cluster.group.watch(4).logs().size()).isGreaterThanOrEqualTo(sharedLogs);
        assertThat(cluster.group
                        .ask(Requests.lookup("s"))
                        .streams()
                        .get(0)
                        .earlier()
                        .size())
                .as("lanes moved, where a fifth is the least")
                .isLessThan(2 * 256 / 5);
        cluster.run(20);
        assertRests(cluster, 300);
    }

    @Test
    void wholeLogsGetNewHomesAndStayThere() {
        BusyBrokers cluster = new BusyBrokers(true, 4, 1);
        cluster.create(20, 20);
        cluster.traffic = lane -> MIB;
        cluster.join(4);
        cluster.run(30);

        assertThat(cluster.sharesByNode()).containsOnly(20L);
        assertThat(cluster.sheds).isEmpty();
        cluster.group.kill(0);
        cluster.group.start(0);
        assertRests(cluster, 60);
    }

    @Test
    void logsThatCannotComeOutEvenAreNotSwappedOnNoise() {
        BusyBrokers cluster = new BusyBrokers(true, 4, 1);
        cluster.create(5, 5);
        cluster.traffic = lane -> MIB;
        cluster.noise = 0.2;

        assertRests(cluster, 200);
    }

    @Test
    void aHotLogIsSplitAndQuietHoursDoNotUndoIt() {
        BusyBrokers cluster = cluster(true, 4, 1, 256);
        int[] logIds = cluster.group.logsOf("s");
        cluster.traffic = lane -> logIds[lane] == logIds[0] ? MIB : 0;
        cluster.run(60);
        assertThat(cluster.sharesByNode()).allMatch(share -> share >= 22 && share <= 28, "near a quarter");

        cluster.traffic = lane -> 0;
        assertRests(cluster, 200);
    }

    @Test
    void aHotLogIsSplitOverTheCoresOfItsBroker() {
        BusyBrokers cluster = cluster(true, 1, 4, 64);
        int[] logIds = cluster.group.logsOf("s");
        cluster.traffic = lane -> logIds[lane] == logIds[0] ? 4 * MIB : 0;
        cluster.run(60);

        assertThat(cluster.sheds).extracting(ShedLanes::targetLogId).contains(logIds[1], logIds[2], logIds[3]);
        assertRests(cluster, 100);
    }

    @Test
    void aLoneHotLaneStaysAndIsTriedEverMoreRarely() {
        BusyBrokers cluster = cluster(true, 3, 1, 30);
        int home = cluster.group.logsOf("s")[0];
        cluster.traffic = lane -> lane == 0 ? 20 * MIB : 0;
        cluster.run(40);
        assertThat(cluster.sheds).isNotEmpty();
        assertRests(cluster, 60);

        cluster.run(900);
        assertThat(cluster.sheds.size()).isLessThanOrEqualTo(8);
        assertThat(cluster.group.logsOf("s")[0]).isEqualTo(home);
    }

    @Test
    void burstsMoveNothing() {
        BusyBrokers cluster = cluster(true, 4, 1, 64);
        int[] logIds = cluster.group.logsOf("s");
        for (int burst = 0; burst < 5; burst++) {
            cluster.traffic = lane -> MIB;
            cluster.run(12);
            cluster.traffic = lane -> logIds[lane] == logIds[0] ? 20 * MIB : MIB;
            cluster.run(4);
        }

        assertThat(cluster.sheds).isEmpty();
    }

    @Test
    void withoutTrafficANewBrokerTakesItsShareOfTheLanes() {
        BusyBrokers cluster = cluster(true, 4, 1, 200);
        cluster.join(4);
        cluster.run(25);

        assertThat(cluster.lanesByNode()).containsOnly(40L);
        assertRests(cluster, 60);
    }

    @Test
    void aFewIdleLanesMoveOnlyOnRequest() {
        BusyBrokers cluster = cluster(true, 2, 1, 6);
        cluster.join(2);
        assertRests(cluster, 60);

        assertThat(cluster.rebalance().response()).isEqualTo(new Rebalance.Result(0, 2));
        assertThat(cluster.lanesByNode()).containsOnly(2L);
        assertThat(cluster.rebalance().response()).isEqualTo(new Rebalance.Result(0, 0));
    }

    @Test
    void withoutAutomaticBalanceTrafficMovesOnlyOnRequest() {
        BusyBrokers cluster = cluster(false, 4, 1, 200);
        cluster.traffic = lane -> MIB;
        cluster.join(4);
        assertRests(cluster, 60);

        assertThat(cluster.rebalance().response().movedLanes()).isBetween(38, 42);
        assertThat(cluster.sharesByNode()).allMatch(share -> share >= 19 && share <= 21, "a fifth");
    }

    @Test
    void nothingMovesWhileANodeIsDownUnlessThatIsDrained() {
        BusyBrokers cluster = cluster(true, 4, 1, 200);
        cluster.join(4);
        cluster.crash(1);
        cluster.run(40);
        assertThat(cluster.rebalance().failure().message()).contains("while node 1 is down");
        assertThat(cluster.sheds).isEmpty();

        cluster.group.ask(new ChangeNode(1, ChangeNode.Action.DRAIN));
        cluster.run(30);
        assertThat(cluster.lanesByNode()).containsExactly(50L, 0L, 50L, 50L, 50L);
    }

    @Test
    void nothingMovesWhileALogIsRecovering() {
        BusyBrokers cluster = cluster(true, 4, 1, 200);
        cluster.run(2);
        cluster.recovers = false;
        cluster.group.ask(new ChangeNode(1, ChangeNode.Action.DRAIN));

        assertRests(cluster, 40);
        assertThat(cluster.rebalance().failure().message()).contains("is recovering");
    }

    @Test
    void aRebalanceThatCannotFinishSaysWhy() {
        BusyBrokers cluster = cluster(false, 2, 1, 60);
        cluster.join(2);
        cluster.refusesSheds = true;
        assertThat(cluster.rebalance().failure().message()).contains("The broker is busy.");

        Outcome<Rebalance.Result> interrupted = cluster.group.send(new Rebalance());
        cluster.run(1);
        cluster.group.consensus.deposeLeader();
        assertThat(interrupted.in(cluster.group.simulator).failure().error()).isEqualTo(ErrorCode.NOT_LEADER);
    }

    private static BusyBrokers cluster(boolean autoBalance, int brokers, int sharedLogs, int lanes) {
        BusyBrokers cluster = new BusyBrokers(autoBalance, brokers, sharedLogs);
        cluster.create(lanes, 0);
        return cluster;
    }

    private static void assertRests(BusyBrokers cluster, int seconds) {
        int sheds = cluster.sheds.size();
        List<Integer> brokers = cluster.group.brokersOf(List.of("s"));
        for (int second = 0; second < seconds; second += 10) {
            cluster.run(10);
            assertThat(cluster.sheds).hasSize(sheds);
            assertThat(cluster.group.brokersOf(List.of("s"))).isEqualTo(brokers);
        }
    }

    private static List<Long> mibPerSecond(BusyBrokers cluster) {
        return cluster.group.status().nodes().stream()
                .map(DescribeCluster.NodeStatus::bytesPerSecond)
                .map(bytes -> Math.round((double) bytes / MIB))
                .toList();
    }
}
