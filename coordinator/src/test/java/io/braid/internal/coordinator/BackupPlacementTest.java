package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.allocate;
import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.register;
import static io.braid.internal.coordinator.Requests.spec;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.DescribeLog;
import io.braid.internal.protocol.message.Leave;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class BackupPlacementTest {
    private final SimGroup group = new SimGroup(1, 1);
    private long lastSegmentId;

    @Test
    void theBrokersNodeComesFirstAndTheOthersShareTheRest() {
        form("", "", "", "", "");
        List<int[]> placements = place(16);

        assertThat(placements)
                .allSatisfy(
                        backups -> assertThat(backups).hasSize(3).startsWith(0).doesNotHaveDuplicates());
        for (int backup = 1; backup < 5; backup++) {
            assertThat(share(placements, backup)).isBetween(6L, 10L);
        }
    }

    @Test
    void aNearlyFullBackupIsPassedOver() {
        form("", "", "", "");
        group.node(2).freeBytes = 1 << 20;
        group.heartbeat(2);

        assertThat(share(place(16), 2)).isZero();
    }

    @Test
    void copiesGoToDistinctRacksWhilePossible() {
        form("a", "a", "b", "b", "c");

        assertThat(place(16))
                .allSatisfy(backups -> assertThat(backups).contains(0, 4).doesNotContain(1));
        assertThat(place(4, 4))
                .allSatisfy(backups -> assertThat(backups).hasSize(3).doesNotContain(4));
    }

    @Test
    void anAvoidedBackupIsUsedOnlyToReachMinReplicas() {
        form("", "", "", "");
        assertThat(place(1, 0).get(0)).containsExactlyInAnyOrder(1, 2, 3);
        assertThat(place(1, 0, 1).get(0)).containsExactlyInAnyOrder(2, 3);

        group.crash(3);
        List<int[]> placements = place(16, 0, 1);
        assertThat(placements)
                .allSatisfy(
                        backups -> assertThat(backups).hasSize(2).contains(2).doesNotContain(3));
        assertThat(share(placements, 0)).isBetween(1L, 15L);
    }

    @Test
    void aFreshLeaderDoesNotTakeSilenceForFailure() {
        form("", "", "", "");
        group.node(0).sendsHeartbeats = false;
        group.kill(0);
        group.start(0);
        List.of(1, 2, 3).forEach(group::heartbeat);

        assertThat(place(1).get(0)).startsWith(0);
    }

    @Test
    void writesGoOnDownToMinReplicasAndAreRefusedBelow() {
        form("", "", "");
        group.crash(2);
        assertThat(place(1).get(0)).containsExactly(0, 1);
        assertThat(group.status().problems()).contains("Writes to log 1 get fewer copies than their streams ask for.");

        group.crash(1);
        AdvanceLog.Result result = group.ask(allocate(1, 1, 1));
        assertThat(result.allocated()).isEmpty();
        assertThat(result.shortfall()).contains("min-replicas (2)", "1 of the cluster's 3");
        assertThat(group.status().problems()).anyMatch(problem -> problem.startsWith("Writes to log 1 are refused"));
    }

    @Test
    void aBackupThatLeavesWhileTheCommandWaitsIsLeftOut() {
        form("", "", "");
        group.send(new Leave(2, 1));

        assertThat(place(1).get(0)).containsExactly(0, 1);
    }

    @Test
    void aFullDiskLeavesPlacementUntilItHasRoom() {
        form("", "", "");
        place(2);
        group.node(1).diskFailing = true;
        group.heartbeat(1);
        assertThat(retireThrough()).isEqualTo(2);
        assertThat(place(2)).allSatisfy(backups -> assertThat(backups).containsExactly(0, 2));
        assertThat(group.ask(new DescribeLog(1, 1)).backups()).containsExactly(0, 2);

        group.node(1).diskFailing = false;
        group.heartbeat(1);
        assertThat(retireThrough()).isEqualTo(4);
        assertThat(place(1).get(0)).hasSize(3);
    }

    @Test
    void openSegmentsAreRetiredWhenABackupRestartsOrFindsOneDamaged() {
        form("", "", "");
        place(1);
        group.join(register(1, 2));
        assertThat(retireThrough()).isEqualTo(1);

        place(1);
        group.node(2).damaged.add(2L);
        group.heartbeat(2);
        assertThat(retireThrough()).isEqualTo(2);
    }

    @Test
    void openSegmentsThatCouldHaveMoreRacksAreRetiredInTime() {
        form("a", "a", "b", "c");
        place(1);
        group.runSeconds(30);
        assertThat(retireThrough()).isZero();

        place(1, 3);
        group.await("the segment on two racks is retired", () -> retireThrough() == 2);
    }

    /** Node 0 is the broker of log 1, which has three replicas. */
    private void form(String... racks) {
        group.registerIn(racks).ask(create(spec(1, 3, 0), "s"));
    }

    private long retireThrough() {
        return group.watch(0).logs().get(0).retireThrough();
    }

    private List<int[]> place(int segments, int... avoid) {
        List<VirtualSegment> allocated =
                group.ask(allocate(1, lastSegmentId, segments, avoid)).allocated();
        lastSegmentId += segments;
        assertThat(allocated).hasSize(segments);
        return allocated.stream().map(VirtualSegment::replicas).toList();
    }

    private static long share(List<int[]> placements, int backupId) {
        return placements.stream()
                .flatMapToInt(Arrays::stream)
                .filter(id -> id == backupId)
                .count();
    }
}
