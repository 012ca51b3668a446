package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.Register;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class AvoidanceTest {
    private final SealedLog log = new SealedLog("", "", "");
    private final SimGroup group = log.group;

    @BeforeEach
    void letTheNodesSettle() {
        group.runSeconds(10);
    }

    @Test
    void avoidanceDoublesUpToACapAndIsForgivenAfterAGoodStretch() {
        for (int seconds : new int[] {10, 20, 40, 80, 160, 300, 300}) {
            assertAvoidedFor(seconds);
        }
        group.runSeconds(300);
        assertAvoidedFor(10);
    }

    @Test
    void aRestartedBackupIsForgivenEvenIfTheBrokerStillComplains() {
        complain();
        group.crash(2);
        group.join(Requests.restart(2, "folder2", Register.Loss.NOTHING));
        complain();

        assertThat(log.replicasOf(log.open())).contains(2);
    }

    private void assertAvoidedFor(int seconds) {
        complain();
        long segmentId = log.open();
        assertThat(log.replicasOf(segmentId)).containsExactlyInAnyOrder(0, 1);
        group.runSeconds(seconds - 1);
        assertThat(group.status().problems())
                .anyMatch(problem -> problem.matches("Node 2 .* avoided .* broker 9.*"))
                .noneMatch(problem -> problem.contains("to be replaced"));
        group.ask(new AdvanceLog(1, log.epoch(), List.of(AdvanceLog.Seal.empty(segmentId)), 0, 0, new int[0]));
        group.runSeconds(2);
        assertThat(group.status().problems()).isEmpty();
    }

    private void complain() {
        group.ask(new AdvanceLog(1, log.epoch(), List.of(), 0, 0, new int[] {2}));
    }
}
