package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.allocate;
import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.spec;
import static io.braid.internal.coordinator.SealedLog.LENGTH;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.ListReplicas;
import io.braid.internal.protocol.message.Register;
import java.util.List;
import org.junit.jupiter.api.Test;

class RepairTest {
    private final SealedLog log = new SealedLog("a", "b", "c", "a", "c");
    private final SimGroup group = log.group;

    @Test
    void aReplicaCountsOnlyOnceItIsVerified() {
        log.addSealed(0, 1, 2);
        log.addSealed(0, 2);
        log.addSealed(0, 2);
        FakeNode.Restoring first = log.nextRestore();
        assertThat(List.of(first.targetId(), first.segmentId(), first.request().length()))
                .containsExactly(1, 2L, LENGTH);
        assertThat(group.status().repair()).isEqualTo(new DescribeCluster.Repair(2, 2 * LENGTH, 0));
        assertThat(group.status().problems())
                .containsExactly("There are too few verified copies of 2 sealed segments.");

        first.succeed();
        group.runSeconds(1);
        assertThat(group.status().repair()).isEqualTo(new DescribeCluster.Repair(1, LENGTH, LENGTH));
        log.finishRepair();
        assertThat(group.status().repair()).isEqualTo(new DescribeCluster.Repair(0, 0, 0));
        assertThat(group.status().problems()).isEmpty();
    }

    @Test
    void aNodeThatIsBackWithinTheDelayCostsNoCopy() {
        log.addSealed(0, 1, 2);
        group.crash(2);
        group.runSeconds(SimGroup.REPAIR_DELAY_SECONDS - 1);
        group.join(Requests.restart(2, "folder2", Register.Loss.UNSYNCED));
        group.runSeconds(60);

        assertThat(log.asked).isEmpty();
        assertThat(group.status().problems()).isEmpty();
    }

    @Test
    void anAbsentNodesCopyIsMadeInAFreeRackAndItsOwnIsThenDropped() {
        log.addSealed(0, 1, 2);
        group.crash(2);
        FakeNode.Restoring restore = log.nextRestore();
        assertThat(restore.targetId()).isEqualTo(4);
        assertThat(restore.sourceIds()).containsExactlyInAnyOrder(0, 1);
        assertThat(List.of(log.lengthOn(4, 1), log.lengthOn(2, 1))).containsOnly(LENGTH);

        restore.succeed();
        log.finishRepair();
        assertThat(log.replicasOf(1)).containsExactlyInAnyOrder(0, 1, 4);
        assertThat(log.lengthOn(2, 1)).isZero();
        assertThat(group.ask(new ListReplicas(4, 0)).segments()).containsExactly(new ListReplicas.Sealed(1, 1, LENGTH));
    }

    @Test
    void theFewestCopiesGoFirstTwoAtATimeFromVerifiedSourcesFirst() {
        SealedLog small = new SealedLog("", "", "");
        for (int i = 0; i < 4; i++) {
            small.addSealed(0, 1);
        }
        long worst = small.open();
        small.group.node(0).diskFailing = true;
        small.group.heartbeat(0);
        small.seal(worst, 1);
        small.group.runSeconds(5);
        assertThat(small.asked).extracting(FakeNode.Restoring::segmentId).containsExactly(1L, 2L);

        small.nextRestore().succeed();
        small.nextRestore();
        FakeNode.Restoring third = small.nextRestore();
        assertThat(third.segmentId()).isEqualTo(worst);
        assertThat(third.sourceIds()).containsExactly(1, 0);
    }

    @Test
    void segmentsThatCannotBeRestoredAreReportedAndHoldUpNoOthers() {
        group.onRestore = restore -> {
            if (restore.segmentId() <= 2) {
                restore.fail();
            } else {
                restore.succeed();
            }
        };
        for (int i = 0; i < 6; i++) {
            log.addSealed(0, 1);
        }
        group.runSeconds(30);
        assertThat(group.status().repair().segmentsLeft()).isEqualTo(2);
        assertThat(group.status().problems())
                .anySatisfy(problem -> assertThat(problem)
                        .contains("Repair keeps failing for 2 sealed segments", "segment 1", "on fire"));

        log.finishRepair();
        assertThat(log.replicasOf(1)).hasSize(3);
        assertThat(group.status().problems()).isEmpty();
    }

    @Test
    void aTargetThatKeepsFailingOrHangsIsReplaced() {
        log.addSealed(0, 1);
        for (int i = 0; i < 3; i++) {
            FakeNode.Restoring restore = log.nextRestore();
            assertThat(restore.targetId()).isEqualTo(2);
            restore.fail();
        }
        assertThat(log.nextRestore().targetId()).isEqualTo(4);
        group.node(4).process.pause();

        log.finishRepair();
        assertThat(log.replicasOf(1)).hasSize(3).doesNotContain(4);
    }

    @Test
    void aDamagedReplicaIsMendedInPlace() {
        log.addSealed(0, 1, 2);
        group.node(1).damaged.add(1L);
        FakeNode.Restoring restore = log.nextRestore();
        assertThat(restore.targetId()).isEqualTo(1);
        int entries = group.consensus.entries();
        group.runSeconds(10);
        assertThat(group.consensus.entries()).as("entries for repeated reports").isEqualTo(entries);

        restore.succeed();
        group.await("health", () -> group.status().problems().isEmpty());
    }

    @Test
    void aWipedNodeIsFilledAgainAndNoSyncFromBeforeCounts() {
        log.addSealed(0, 1, 2);
        long open = log.open();
        group.join(Requests.restart(1, "wiped", Register.Loss.NOTHING));
        log.seal(open, 0, 1, 2);
        assertThat(group.status().repair().segmentsLeft()).isEqualTo(2);

        log.finishRepair();
        assertThat(log.replicasOf(1)).containsExactlyInAnyOrder(0, 1, 2);
        assertThat(log.replicasOf(2)).containsExactlyInAnyOrder(0, 1, 2);
    }

    @Test
    void aCopyMadeByARunThatHasEndedDoesNotCount() {
        log.addSealed(0, 1);
        FakeNode.Restoring restore = log.nextRestore();
        restore.succeed();
        group.join(Requests.restart(2, "wiped", Register.Loss.NOTHING));
        group.runSeconds(1);

        assertThat(group.status().repair().segmentsLeft()).isEqualTo(1);
    }

    @Test
    void aNewLeaderCarriesOnAndDoesNotFavourTheNodeThatItHearsFirst() {
        log.addSealed(0, 1);
        log.nextRestore();
        group.node(2).sendsHeartbeats = false;
        group.node(4).sendsHeartbeats = false;
        group.kill(0);
        group.start(0);
        group.runSeconds(2);
        group.heartbeat(2);

        assertThat(log.nextRestore().targetId()).isEqualTo(2);
    }

    @Test
    void surplusCopiesAreDroppedSoThatTheRacksStayDistinct() {
        log.addSealed(0, 3, 1, 4);
        group.await("a trim", () -> log.replicasOf(1).length == 3);

        assertThat(log.replicasOf(1)).containsExactlyInAnyOrder(0, 1, 4);
    }

    @Test
    void aDeletedStreamsRepairEnds() {
        group.ask(create(spec(1, 3, 1), "own"));
        group.ask(allocate(2, 0, 1));
        group.ask(new AdvanceLog(2, 1, List.of(new AdvanceLog.Seal(1, LENGTH, new int[0], false)), 0, 0, new int[0]));
        FakeNode.Restoring restore = log.nextRestore();
        group.ask(Requests.delete("own"));
        restore.succeed();
        group.runSeconds(30);

        assertThat(log.asked).isEmpty();
        assertThat(log.replicasOf(1)).isEmpty();
        assertThat(group.status().problems()).isEmpty();
    }
}
