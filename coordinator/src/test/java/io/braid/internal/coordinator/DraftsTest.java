package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.restart;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.message.CommitCheckpoint;
import io.braid.internal.protocol.message.CommitIndex;
import io.braid.internal.protocol.message.DescribeLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.NewDraft;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Resign;
import io.braid.internal.protocol.message.SwapSegments;
import io.braid.internal.protocol.message.VirtualSegment;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Links 1 to 4 are on backups 0 to 2, and the checkpoint is at the start of the last. */
class DraftsTest {
    private final SealedLog log = new SealedLog("", "", "");
    private final SimGroup group = log.group;

    DraftsTest() {
        IntStream.range(0, 4).forEach(i -> log.addSealed(0, 1, 2));
        group.ask(new CommitCheckpoint(1, 1, new LogPosition(4, 0), new LogPosition(4, 10), 0));
    }

    @Test
    void aDraftTakesThePlaceOfTheLastLinkThatItReplaces() {
        long draftId = draft();
        assertThat(log.lengthOn(0, draftId)).isEqualTo(VirtualSegment.OPEN);
        assertThat(describe().chain()).hasSize(4);

        assertThat(swap(draftId, 1, 2)).isTrue();
        assertThat(swap(draftId, 1, 2)).isTrue();
        assertThat(describe().chain()).extracting(VirtualSegment::segmentId).containsExactly(draftId, 3L, 4L);
        assertThat(describe().chain()).extracting(VirtualSegment::place).containsExactly(2L, 3L, 4L);
        assertThat(log.lengthOn(0, draftId)).isEqualTo(10);
        assertThat(log.lengthOn(0, 2)).isZero();
        assertThat(dropsOf(0)).isEqualTo(2);
        assertThat(group.status().repair().segmentsLeft()).isZero();

        assertThat(swap(0, draftId, 4)).isFalse();
        assertThat(swap(0, draftId, 3)).isTrue();
        assertThat(swap(0, draftId, 3)).isTrue();
        assertThat(describe().chain()).hasSize(1);
    }

    @Test
    void aSwapThatDoesNotFitOnlyDropsItsDraft() {
        for (long[] replaced : new long[][] {{1, 3}, {2, 1}, {1, 1}, {3, 4}, {99}}) {
            long draftId = draft();
            assertThat(swap(draftId, replaced)).isFalse();
            assertThat(log.lengthOn(0, draftId)).isZero();
        }
        assertThat(describe().chain()).hasSize(4);
        group.refusal(new SwapSegments(1, 1, new long[0], draft(), 10), ErrorCode.INVALID_REQUEST);
    }

    @Test
    void aDraftEndsWithTheNextOneANewEpochOrALossOnItsBackup() {
        long first = draft();
        long second = draft();
        assertThat(swap(first, 1)).isFalse();
        assertThat(log.lengthOn(0, second)).isEqualTo(VirtualSegment.OPEN);

        group.ask(new Resign(1, 1));
        assertThat(swap(second, 1)).isFalse();

        long third = draft();
        group.join(restart(0, "folder0", Register.Loss.UNSYNCED));
        assertThat(swap(third, 1)).isFalse();
    }

    @Test
    void aRepairOfASwappedLinkComesToNothing() {
        group.node(0).damaged.add(1L);
        FakeNode.Restoring restoring = log.nextRestore();
        assertThat(swap(draft(), 1)).isTrue();
        long drops = dropsOf(0);

        restoring.succeed();
        group.await("the backup is told to look again", () -> dropsOf(0) > drops);
        assertThat(log.lengthOn(0, 1)).isZero();
        assertThat(group.status().repair().segmentsLeft()).isZero();
    }

    @Test
    void indexRunsReplaceEachOtherBesideTheChain() {
        long first = index(1);
        long second = index(2, first, 1, 99);

        assertThat(describe().index()).singleElement().satisfies(run -> {
            assertThat(run.segment().segmentId()).isEqualTo(second);
            assertThat(run).isEqualTo(new IndexRun(run.segment(), 2, 1, 3));
        });
        assertThat(describe().chain()).hasSize(4);
        assertThat(dropsOf(1)).isEqualTo(1);
        assertThat(swap(0, second)).isFalse();
    }

    @Test
    void anIndexRunIsRepairedAndOneWithNoCopyIsDroppedWithoutALoss() {
        long runId = index(1);
        group.node(0).damaged.add(runId);
        log.nextRestore().succeed();
        group.await("the run is whole", () -> group.status().repair().segmentsLeft() == 0);

        group.onRestore = restoring -> restoring.findOnly(0);
        IntStream.range(0, 3).forEach(nodeId -> group.node(nodeId).damaged.add(runId));
        group.await("the run is dropped", () -> describe().index().isEmpty());
        assertThat(group.status().notices()).isEmpty();
        assertThat(log.epoch()).isEqualTo(1);
    }

    @Test
    void aDraftThatWasLeftGoesWithTheNextDrop() {
        long left = draft();

        assertThat(swap(0, 1)).isTrue();
        assertThat(log.lengthOn(0, left)).isZero();
    }

    @Test
    void noDraftReplacesThreeCopiesByTwoWhileANodeMayReturn() {
        group.crash(2);
        group.refusal(new NewDraft(1, log.epoch()), ErrorCode.UNAVAILABLE);

        group.runSeconds(120);
        assertThat(group.ask(new NewDraft(1, log.epoch())).draft().replicas()).containsExactlyInAnyOrder(0, 1);
    }

    @Test
    void anIndexRunOutlastsAShortOutageAndIsNoPartOfAnAcceptedLoss() {
        index(1);
        group.crash(0, 1, 2);
        group.runSeconds(1);
        assertThat(group.ask(new AcceptLoss(false)).toString()).contains("4 sealed segments");
        assertThat(describe().index()).hasSize(1);

        group.runSeconds(SimGroup.REPAIR_DELAY_SECONDS + 1);
        assertThat(describe().index()).isEmpty();
    }

    private long draft() {
        return group.ask(new NewDraft(1, log.epoch())).draft().segmentId();
    }

    private boolean swap(long draftId, long... replacedIds) {
        return group.ask(new SwapSegments(1, log.epoch(), replacedIds, draftId, 10))
                .done();
    }

    private long index(int level, long... droppedIds) {
        VirtualSegment draft = group.ask(new NewDraft(1, 1)).draft();
        CommitIndex commit = new CommitIndex(1, 1, List.of(new IndexRun(draft.sealedAt(10), level, 1, 3)), droppedIds);
        assertThat(group.ask(commit).done()).isTrue();
        assertThat(group.ask(commit).done()).isTrue();
        return draft.segmentId();
    }

    private DescribeLog.Result describe() {
        return group.ask(new DescribeLog(1, log.epoch()));
    }

    private long dropsOf(int nodeId) {
        return group.ask(group.node(nodeId).heartbeat()).drops();
    }
}
