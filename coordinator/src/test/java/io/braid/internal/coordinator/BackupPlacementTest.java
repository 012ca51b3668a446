package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.allocate;
import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.register;
import static io.braid.internal.coordinator.Requests.spec;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.message.Role;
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
        group.ask(new Heartbeat(2, 1, 1 << 20, new int[0], List.of()));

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
    void silentAndAvoidedBackupsAreALastResort() {
        form("", "", "", "");
        assertThat(place(1, 0).get(0)).containsExactlyInAnyOrder(1, 2, 3);

        group.runSeconds(4);
        List.of(0, 1, 2).forEach(group::heartbeat);
        assertThat(place(8, 0, 1))
                .allSatisfy(backups -> assertThat(backups).startsWith(0).containsOnly(0, 1, 2));
    }

    @Test
    void aFreshLeaderDoesNotTakeSilenceForFailure() {
        form("", "", "", "");
        group.runSeconds(10);
        group.kill(0);
        group.start(0);
        List.of(1, 2, 3).forEach(group::heartbeat);

        assertThat(place(1).get(0)).startsWith(0);
    }

    @Test
    void tooFewBackupsAreAShortfall() {
        form("", "", "");
        group.ask(register(2, 2, "", List.of(Role.BROKER), 1));
        AdvanceLog.Result result = group.ask(allocate(1, 0, 1));

        assertThat(result.allocated()).isEmpty();
        assertThat(result.shortfall()).contains("needs 3 backups", "has 2");
    }

    /** Node 0 is the broker of log 1, which has three replicas. */
    private void form(String... racks) {
        for (int nodeId = 0; nodeId < racks.length; nodeId++) {
            group.ask(register(nodeId, 1, racks[nodeId], Requests.BROKER_AND_BACKUP, 1));
        }
        group.ask(create(spec(1, 3, 0), "s"));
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
