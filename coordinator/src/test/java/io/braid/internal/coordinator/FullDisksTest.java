package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.allocate;
import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.delete;
import static io.braid.internal.coordinator.Requests.spec;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.DescribeLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.NewDraft;
import io.braid.internal.protocol.message.WatchLogs;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class FullDisksTest {
    private final SealedLog log = new SealedLog("", "", "");
    private final SimGroup group = log.group;

    @Test
    void oneFullDiskIsLeftOut() {
        long segmentId = log.open();
        setFull(true, 0);

        assertThat(assignment().full()).isFalse();
        assertThat(assignment().epoch()).isEqualTo(1);
        assertThat(assignment().retireThrough()).isEqualTo(segmentId);
        assertThat(log.replicasOf(log.open())).containsExactlyInAnyOrder(1, 2);
        assertThat(group.ask(new NewDraft(1, 1)).draft().replicas()).containsExactlyInAnyOrder(1, 2);
        assertThat(group.status().problems())
                .contains("Node 0 at node0:7400 takes no new records, because its disk or disk.limit has only the"
                        + " reserve left.");
    }

    @Test
    void aFullLogUsesTheReservesUntilRoomReturns() {
        setFull(true, 0, 1);
        assertThat(assignment().full()).isTrue();
        assertThat(assignment().epoch()).isEqualTo(2);
        long segmentId = log.open();
        assertThat(log.replicasOf(segmentId)).hasSize(2).contains(2);
        assertThat(group.ask(new NewDraft(1, 2)).draft().replicas()).hasSize(2).contains(2);
        assertThat(group.ask(new DescribeLog(1, 2)).backups()).hasSize(3).startsWith(2);
        assertThat(group.status().problems())
                .filteredOn(problem -> problem.contains("refused"))
                .singleElement()
                .asString()
                .contains("log 1", "Delete or trim streams");

        int roomy = Arrays.stream(log.replicasOf(segmentId)).anyMatch(nodeId -> nodeId == 0) ? 1 : 0;
        setFull(false, roomy);
        assertThat(assignment().full()).isFalse();
        assertThat(assignment().epoch()).isEqualTo(2);
        assertThat(assignment().retireThrough()).isEqualTo(segmentId);
    }

    @Test
    void aNewLogIsFullFromTheStartButOneThatLacksBackupsIsNot() {
        setFull(true, 0, 1, 2);
        group.ask(create(spec(1, 3, 1), "own"));
        assertThat(group.watch(SealedLog.BROKER).logs()).hasSize(2).allMatch(WatchLogs.Assignment::full);

        group.crash(0, 1);
        assertThat(assignment().full()).isFalse();
        assertThat(group.refusal(new NewDraft(1, log.epoch()), ErrorCode.UNAVAILABLE))
                .contains("waits for backups");
    }

    @Test
    void deletingAStreamWithItsOwnLogTellsItsBackups() {
        group.ask(create(spec(1, 3, 1), "own"));
        long segmentId = group.ask(allocate(2, 0, 2)).allocated().get(0).segmentId();
        AdvanceLog.Seal seal = new AdvanceLog.Seal(segmentId, 10, new int[] {0, 1, 2}, false);
        group.ask(new AdvanceLog(2, 1, List.of(seal), 0, 0, new int[0]));
        long draftId = group.ask(new NewDraft(2, 1)).draft().segmentId();
        assertThat(group.ask(group.node(0).heartbeat()).drops()).isZero();

        group.ask(delete("own"));
        assertThat(group.ask(group.node(0).heartbeat()).drops()).isEqualTo(1);
        assertThat(log.lengthOn(0, draftId)).isZero();
    }

    private void setFull(boolean full, int... nodeIds) {
        for (int nodeId : nodeIds) {
            group.node(nodeId).diskFull = full;
            group.heartbeat(nodeId);
        }
        group.runSeconds(2);
    }

    private WatchLogs.Assignment assignment() {
        return group.watch(SealedLog.BROKER).logs().get(0);
    }
}
