package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.allocate;
import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.delete;
import static io.braid.internal.coordinator.Requests.listedIn;
import static io.braid.internal.coordinator.Requests.names;
import static io.braid.internal.coordinator.Requests.register;
import static io.braid.internal.coordinator.Requests.spec;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.CommitCheckpoint;
import io.braid.internal.protocol.message.DescribeLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.Resign;
import io.braid.internal.protocol.message.ResolveReplicas;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.message.WatchLogs;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LogsTest {
    private final SimGroup group = new SimGroup(1, 1);

    @BeforeEach
    void createOneLog() {
        group.join(register(0, 1, "", Requests.BROKER_AND_BACKUP, 1));
        group.ask(create("first"));
    }

    @Test
    void aRepeatedAdvanceSealsAndAllocatesOnce() {
        assertThat(idsOf(group.ask(allocate(1, 0, 3)).allocated())).containsExactly(1L, 2L, 3L);
        AdvanceLog advance = new AdvanceLog(1, 1, List.of(sealed(1, 500), sealed(2, 0)), 2, 2, new int[0]);

        assertThat(idsOf(group.ask(advance).allocated())).containsExactly(3L, 4L);
        assertThat(idsOf(group.ask(advance).allocated())).containsExactly(3L, 4L);
        assertThat(idsOf(group.ask(new DescribeLog(1, 1)).chain())).containsExactly(1L, 3L, 4L);
        assertThat(lengths(0, 1, 2, 3, 5)).containsExactly(-1, 500, 0, -1, -1);
    }

    @Test
    void aSealedLengthIsFinalAndABadSealUndoesTheWholeRequest() {
        group.ask(create(spec(1, 0, 1), "other"));
        group.ask(allocate(1, 0, 3));
        group.ask(allocate(2, 0, 1));
        group.ask(seal(1, 500, 2, 0));

        for (AdvanceLog bad : List.of(
                seal(3, 9, 1, 501),
                seal(3, 9, 1, 0),
                seal(3, 9, 2, 7),
                seal(3, 9, 3, 8),
                seal(3, 9, 4, 0),
                seal(3, 9, 5, 0),
                seal(3, -1, 1, 500))) {
            group.refusal(bad, ErrorCode.INVALID_REQUEST);
        }
        group.refusal(allocate(1, 99, 1), ErrorCode.INVALID_REQUEST);
        group.refusal(allocate(1, 0, 17), ErrorCode.LIMIT_EXCEEDED);
        assertThat(lengths(1, 2, 3, 4)).containsExactly(500, 0, -1, -1);

        group.ask(delete("other"));
        assertThat(lengths(4)).containsExactly(0);
    }

    @Test
    void aRequestFromBeforeARestartIsFencedEvenInTheSameEntry() {
        group.send(register(0, 2));
        for (Request<?> stale : List.of(
                allocate(1, 0, 1), new DescribeLog(1, 1), new ListLanes(1, 1, 0), checkpoint(LogPosition.START, 0))) {
            group.refusal(stale, ErrorCode.FENCED);
        }
        assertThat(group.ask(new DescribeLog(1, 2)).chain()).isEmpty();
    }

    @Test
    void aBrokerThatResignsGetsItsLogBackInANewEpochOnce() {
        group.ask(new Resign(1, 1));
        group.refusal(new Resign(1, 1), ErrorCode.FENCED);

        assertThat(group.watch(0).logs())
                .extracting(WatchLogs.Assignment::epoch)
                .containsExactly(2);
    }

    @Test
    void aLossySealCountsOnceAndVoidsACheckpointThatItCuts() {
        group.ask(allocate(1, 0, 2));
        LogPosition start = new LogPosition(1, 100);
        group.ask(new CommitCheckpoint(1, 1, start, new LogPosition(1, 200), 0));
        assertThat(group.ask(lossy(2, 50)).checkpoint()).isEqualTo(start);

        group.ask(lossy(1, 199));
        AdvanceLog.Result repeated = group.ask(lossy(1, 199));
        assertThat(repeated.checkpoint()).isEqualTo(LogPosition.START);
        assertThat(repeated.losses()).isEqualTo(new AdvanceLog.Losses(2, 2 * AdvanceLog.Losses.OFFSETS_PER_LOSS, 1));
    }

    @Test
    void openSegmentsAreLimited() {
        for (long after = 0; after < Segments.MAX_OPEN_PER_LOG; after += 16) {
            assertThat(group.ask(allocate(1, after, 16)).shortfall()).isEmpty();
        }
        assertThat(group.ask(allocate(1, Segments.MAX_OPEN_PER_LOG, 1)).shortfall())
                .contains("1024");
    }

    @Test
    void removalsAreListedUntilACheckpointHasSeenThem() {
        group.ask(allocate(1, 0, 2));
        group.ask(checkpoint(new LogPosition(2, 10), 0));
        group.ask(create(spec(2, 0, 0), "second", "third"));
        long before = group.ask(new ListLanes(1, 1, 0)).version();
        group.ask(delete("second"));

        ListLanes.Result all = group.ask(new ListLanes(1, 1, 0));
        assertThat(listedIn(all)).containsExactly(LaneId.of(1, 0), LaneId.of(3, 0), LaneId.of(3, 1));
        assertThat(all.listed())
                .extracting(listed -> listed.terms().maxRecordBytes())
                .containsExactly(Limits.DEFAULT_MAX_RECORD_BYTES);
        assertThat(all.removed()).containsExactly(LaneId.of(2, 0), LaneId.of(2, 1));
        assertThat(group.ask(new ListLanes(1, 1, before)).listed()).isEmpty();

        group.ask(checkpoint(new LogPosition(1, 99), all.version()));
        assertThat(group.ask(allocate(1, 0, 0)).checkpoint()).isEqualTo(new LogPosition(2, 10));
        group.ask(checkpoint(new LogPosition(2, 20), before));
        assertThat(group.ask(new ListLanes(1, 1, 0)).removed()).hasSize(2);

        group.ask(checkpoint(new LogPosition(2, 30), all.version()));
        ListLanes.Result later = group.ask(new ListLanes(1, 1, 0));
        assertThat(later.removed()).isEmpty();
        assertThat(later.version()).isEqualTo(all.version());
        group.refusal(checkpoint(new LogPosition(3, 0), 0), ErrorCode.INVALID_REQUEST);
    }

    @Test
    void manyLanesComeInPages() {
        group.ask(create(spec(1000, 0, 0), names("s", 120)));
        List<Integer> pages = new ArrayList<>();
        ListLanes.Result page = group.ask(new ListLanes(1, 1, 0));
        pages.add(listedIn(page).length);
        while (page.more()) {
            page = group.ask(new ListLanes(1, 1, page.version()));
            pages.add(listedIn(page).length);
        }

        assertThat(pages).containsExactly(50_001, 50_000, 20_000);
        assertThat(group.ask(new WatchLogs(0, 1, 0, 0)).logs().get(0).lanesVersion())
                .isEqualTo(page.version());
    }

    private static CommitCheckpoint checkpoint(LogPosition place, long lanesVersion) {
        return new CommitCheckpoint(1, 1, place, place, lanesVersion);
    }

    private static AdvanceLog.Seal sealed(long segmentId, int length) {
        return new AdvanceLog.Seal(segmentId, length, new int[] {0}, false);
    }

    private static AdvanceLog seal(long segmentId, int length, long otherId, int otherLength) {
        return new AdvanceLog(1, 1, List.of(sealed(segmentId, length), sealed(otherId, otherLength)), 0, 0, new int[0]);
    }

    private static AdvanceLog lossy(long segmentId, int length) {
        return new AdvanceLog(
                1, 1, List.of(new AdvanceLog.Seal(segmentId, length, new int[] {0}, true)), 0, 0, new int[0]);
    }

    private static List<Long> idsOf(List<VirtualSegment> segments) {
        return segments.stream().map(VirtualSegment::segmentId).toList();
    }

    private int[] lengths(long... segmentIds) {
        return group.ask(new ResolveReplicas(0, segmentIds)).lengths();
    }
}
