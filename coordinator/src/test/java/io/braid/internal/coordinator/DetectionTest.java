package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DetectionTest {
    private final SimGroup group = SimGroup.withNodes(3);

    @Test
    void aNodeWhosePortRefusesIsDownAtOnce() {
        group.runSeconds(40);
        group.node(1).process.kill();
        group.simulator.runFor(Duration.ofMillis(20));

        assertThat(group.watch(0).down()).containsExactly(1);
    }

    @Test
    void aLateHeartbeatDoesNotReviveADeadProcess() {
        group.crash(1);
        group.heartbeat(1);

        assertThat(group.isDown(1)).isTrue();
    }

    @Test
    void aSilentNodeIsDownAfterTheTimeOutAndUpWhenItSpeaks() {
        group.heartbeat(1);
        group.node(1).process.pause();
        group.simulator.runFor(Duration.ofMillis(2700));
        assertThat(group.watch(0).down()).isEmpty();
        group.simulator.runFor(Duration.ofMillis(600));
        assertThat(group.watch(0).down()).containsExactly(1);

        group.runSeconds(60);
        group.node(1).process.resume();
        group.runSeconds(1);
        assertThat(group.watch(0).down()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNodeThatIsCutOffOneWayGoesDownOnceAndStaysDownUntilBothSignalsAreBack(boolean losesHeartbeats) {
        int entries = group.consensus.entries();
        cutOneWay(1, losesHeartbeats);
        group.runSeconds(120);
        assertThat(group.consensus.entries()).isEqualTo(entries + 1);
        assertThat(group.watch(0).down()).containsExactly(1);

        group.node(1).sendsHeartbeats = true;
        group.simulator.network().heal();
        group.await("it is up", () -> !group.isDown(1));
        entries = group.consensus.entries();
        group.runSeconds(60);
        assertThat(group.consensus.entries()).isEqualTo(entries);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aLeaderThatIsCutOffOneWayBlamesNobody(boolean losesHeartbeats) {
        int entries = group.consensus.entries();
        cutOneWay(1, losesHeartbeats);
        cutOneWay(2, losesHeartbeats);
        group.runSeconds(120);
        for (int nodeId = 1; nodeId <= 2; nodeId++) {
            group.node(nodeId).sendsHeartbeats = true;
            group.simulator.network().unblock("node0", "node" + nodeId);
            group.runSeconds(4);
        }
        group.runSeconds(60);

        assertThat(group.consensus.entries()).isEqualTo(entries);
    }

    @Test
    void aBrokenConnectionIsNotADeath() {
        int entries = group.consensus.entries();
        for (int i = 0; i < 20; i++) {
            group.simulator.network().breakConnections(1);
            group.runSeconds(1);
        }

        assertThat(group.consensus.entries()).isEqualTo(entries);
    }

    @Test
    void aLeaderThatWasPausedBlamesNobody() {
        // These two are heard only when the leader asks, which a pause at any moment may put off.
        group.node(1).sendsHeartbeats = false;
        group.node(2).sendsHeartbeats = false;
        int entries = group.consensus.entries();
        for (int millis = 0; millis < 3000; millis += 100) {
            group.simulator.runFor(Duration.ofMillis(millis));
            group.processOf(0).pause();
            group.runSeconds(15);
            group.processOf(0).resume();
        }
        group.runSeconds(5);

        assertThat(group.consensus.entries()).isEqualTo(entries);
    }

    @Test
    void aLeaderThatKeepsStallingBlamesSilenceOnlyOnceItRunsSmoothly() {
        group.node(1).process.pause();
        for (int i = 0; i < 30; i++) {
            group.processOf(0).pause();
            group.runSeconds(1);
            group.processOf(0).resume();
            assertThat(group.watch(0).down()).isEmpty();
        }
        group.runSeconds(2);

        assertThat(group.watch(0).down()).containsExactly(1);
    }

    @Test
    void aClusterThatStartsAsAWholeWaitsForItsSlowerNodes() {
        group.kill(0);
        group.node(1).process.kill();
        group.start(0);
        group.runSeconds(9);
        assertThat(group.watch(0).down()).isEmpty();

        group.runSeconds(2);
        assertThat(group.watch(0).down()).containsExactly(1);
    }

    private void cutOneWay(int nodeId, boolean losesHeartbeats) {
        if (losesHeartbeats) {
            group.node(nodeId).sendsHeartbeats = false;
        } else {
            group.simulator.network().block("node0", "node" + nodeId);
        }
    }
}
