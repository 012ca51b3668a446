package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.allocate;
import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.delete;
import static io.braid.internal.coordinator.Requests.listedIn;
import static io.braid.internal.coordinator.Requests.lookup;
import static io.braid.internal.coordinator.Requests.spec;
import static io.braid.internal.protocol.message.AdvanceLog.Losses.OFFSETS_PER_LOSS;
import static io.braid.internal.protocol.message.ListLanes.Span.OPEN;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.CommitCheckpoint;
import io.braid.internal.protocol.message.DropSpans;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.LaneHandover;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.message.LogPosition;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.ProducerRow;
import io.braid.internal.protocol.message.ReleaseLanes;
import io.braid.internal.protocol.message.Resign;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Stream "s" has a lane in each of the logs 1 to 9, and its first lane moves. */
class SpansTest {
    private static final long LANE = LaneId.of(1, 0);
    private static final long[] NONE = {};
    private static final long[] ONE = {LANE};

    private final SimGroup group = new SimGroup(1, 1);
    private int sequence;

    SpansTest() {
        group.join(Requests.register(0, 1, "", Requests.BROKER_AND_BACKUP, 9));
        group.ask(create(spec(9, 1, 0), "s"));
    }

    @Test
    void aReleaseEndsOneSpanAndStartsTheNext() {
        long known = group.ask(lookup("s")).version();
        long version = move(1, 2, 70);

        ListLanes.Result source = group.ask(new ListLanes(1, 1, known));
        ListLanes.Result target = group.ask(new ListLanes(2, 1, known));
        assertThat(source.version()).isEqualTo(version);
        assertSpan(source, 0, 70, 0);
        assertSpan(target, 70, OPEN, 1, 1);
        assertThat(listedIn(target)).containsExactly(LANE);
        assertThat(listedIn(lanesOf(1))).containsExactly(LANE);
        assertThat(target.arrivals()).containsExactly(handover(70));
        LookupStreams.Result routes = group.ask(lookup("s"));
        assertThat(routes.streams().get(0).logIds()).startsWith(2, 2, 3);
        assertThat(routes.streams().get(0).earlier()).containsExactly(new LookupStreams.EarlierSpan(0, 1, 70));
        assertThat(routes.logs()).extracting(LookupStreams.LogRoute::logId).contains(1);

        checkpoint(2, known);
        assertThat(lanesOf(2).arrivals()).hasSize(1);
        checkpoint(2, target.version());
        assertThat(lanesOf(2).arrivals()).isEmpty();
    }

    @Test
    void aSequenceCountsOnceInAnEpoch() {
        move(1, 99, 70);
        group.ask(new ReleaseLanes(1, 1, sequence, 2, List.of(handover(70))));
        assertThat(logOfLane()).isEqualTo(1);

        group.ask(new Resign(1, 1));
        group.refusal(new ReleaseLanes(1, 1, 5, 2, List.of(handover(70))), ErrorCode.FENCED);
        group.ask(new ReleaseLanes(1, 2, 1, 2, List.of(handover(70))));
        assertThat(logOfLane()).isEqualTo(2);
    }

    @Test
    void aLaneStaysWhenTheTargetIsUnfitOrItIsSealed() {
        group.ask(create(spec(1, 1, 1), "own"));
        group.ask(create(new StreamSpec(1, 1, 1, Durability.FSYNC, 0, 100, 1), "synced"));
        for (int target : new int[] {1, group.logsOf("own")[0], group.logsOf("synced")[0]}) {
            move(1, target, 70);
        }
        move(3, 2, 70);
        group.ask(new AlterStream("s", 1, AlterStream.KEEP, 0, 0, true));
        move(1, 2, 70);

        assertThat(logOfLane()).isEqualTo(1);
        assertThat(lanesOf(1).spans()).isEmpty();
    }

    @Test
    void aLaneHasALimitedNumberOfSpansAndDeletionRemovesThemAll() {
        IntStream.range(1, 9).forEach(logId -> move(logId, logId + 1, logId));
        assertThat(logOfLane()).isEqualTo(ReleaseLanes.MAX_SPANS_PER_LANE);

        group.ask(delete("s"));
        for (int logId = 1; logId <= 8; logId++) {
            assertThat(lanesOf(logId).removed()).containsOnlyOnce(LANE);
            assertThat(lanesOf(logId).listed()).isEmpty();
        }
    }

    @Test
    void droppedSpansAreRemovedAndTheLaterOnesListedAgain() {
        move(1, 2, 10);
        move(2, 3, 20);
        long known = group.ask(lookup("s")).version();

        drop(3, NONE, ONE);
        assertThat(lanesOf(1).everRemoved()).isFalse();
        drop(2, ONE, NONE);
        assertThat(lanesOf(1).removed()).containsExactly(LANE);
        assertThat(lanesOf(1).listed()).isEmpty();
        assertSpan(group.ask(new ListLanes(2, 1, known)), 10, 20, 1);
        assertSpan(group.ask(new ListLanes(3, 1, known)), 20, OPEN, 2, 2);

        drop(2, NONE, ONE);
        assertThat(lanesOf(2).removed()).containsExactly(LANE);
        assertThat(group.ask(lookup("s")).streams().get(0).earlier()).isEmpty();
    }

    @Test
    void aLaneReturnsOnlyAfterACheckpointAndALateDropSparesItsNewHistory() {
        move(1, 2, 10);
        move(2, 1, 20);
        DropSpans late = new DropSpans(1, 1, ONE, ONE, lanesOf(1).version());
        group.ask(late);
        move(2, 1, 20);
        assertThat(logOfLane()).isEqualTo(2);

        checkpoint(1, lanesOf(1).version());
        move(2, 1, 20);
        group.ask(late);
        assertSpan(lanesOf(1), 20, OPEN, 2, 2);
        assertThat(lanesOf(1).removed()).isEmpty();
        assertThat(lanesOf(1).everRemoved()).isTrue();
    }

    @Test
    void aLossJumpsAboveEveryArrivalAndSparesLaterSpans() {
        assertThat(lose(2).floor()).isEqualTo(OFFSETS_PER_LOSS);
        move(1, 2, 3 * OFFSETS_PER_LOSS + 7);

        assertThat(lanesOf(2).spans().get(0).priorLosses()).isEqualTo(1);
        assertThat(lose(2).floor()).isEqualTo(4 * OFFSETS_PER_LOSS);
    }

    @Test
    void aReleaseThatNoEntryCouldHoldIsRefused() {
        ProducerRow huge = new ProducerRow(LANE, 1, 0, 0, new long[Consensus.MAX_ENTRY_BYTES / Long.BYTES], 0);
        LaneHandover handover = new LaneHandover(LANE, 0, 0, 0, 0, List.of(huge), false);

        group.refusal(new ReleaseLanes(1, 1, 1, 2, List.of(handover)), ErrorCode.LIMIT_EXCEEDED);
        group.refusal(new ReleaseLanes(1, 1, 1, 2, List.of(handover(-1))), ErrorCode.INVALID_REQUEST);
    }

    private long move(int from, int to, long offset) {
        return group.ask(new ReleaseLanes(from, 1, ++sequence, to, List.of(handover(offset))))
                .lanesVersion();
    }

    private void drop(int logId, long[] before, long[] through) {
        group.ask(new DropSpans(logId, 1, before, through, lanesOf(logId).version()));
    }

    private AdvanceLog.Losses lose(int logId) {
        long segmentId = group.ask(allocate(logId, 0, 1)).allocated().get(0).segmentId();
        AdvanceLog.Seal seal = new AdvanceLog.Seal(segmentId, 0, new int[0], true);
        return group.ask(new AdvanceLog(logId, 1, List.of(seal), 0, 0, new int[0]))
                .losses();
    }

    private void checkpoint(int logId, long lanesVersion) {
        group.ask(new CommitCheckpoint(logId, 1, LogPosition.START, LogPosition.START, lanesVersion));
    }

    private int logOfLane() {
        return group.logsOf("s")[0];
    }

    private ListLanes.Result lanesOf(int logId) {
        return group.ask(new ListLanes(logId, 1, 0));
    }

    private static LaneHandover handover(long offset) {
        return new LaneHandover(LANE, offset, 5, 6, 7, List.of(), false);
    }

    private static void assertSpan(ListLanes.Result page, long first, long end, int shift, int... earlierLogIds) {
        assertThat(page.spans())
                .singleElement()
                .usingRecursiveComparison()
                .isEqualTo(new ListLanes.Span(LANE, first, end, earlierLogIds, 0, shift));
    }
}
