package io.braid.internal.client.consumer;

import io.braid.client.BehindStartException;
import io.braid.client.DataLostException;
import io.braid.client.Position;
import io.braid.client.ResetPolicy;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Decides what becomes of a lane that has met its start, a gap, or the end of a span or stream. Owned by the loop. */
final class LaneBounds {
    private final Loop loop;
    private final Fetcher fetcher;
    private final ResetPolicy policy;

    /** The lanes for the next search for the latest offset, and the mark that they bear until they are moved. */
    private List<FetchLane> resetting = new ArrayList<>();

    LaneBounds(Loop loop, Fetcher fetcher, ResetPolicy policy) {
        this.loop = loop;
        this.fetcher = fetcher;
        this.policy = policy;
    }

    /** The lane has left its session in {@code log}. */
    void onLeft(FetchLane lane, Route.Log log, Fetch.LaneFailure left) {
        Failure failure = left.failure();
        long offset = left.resumeOffset();
        if (failure.is(ErrorCode.DATA_LOST) && offset > lane.offset) {
            fetcher.report(List.of(lane), new DataLostException(lane.name, lane.offset, offset));
            lane.followsStart = false;
            lane.offset = offset;
            fetcher.join(lane);
        } else if (failure.is(ErrorCode.BEHIND_START) && offset > lane.offset) {
            onBehind(lane, offset);
        } else if (failure.is(ErrorCode.SEALED)) {
            onSealed(lane, failure, offset);
        } else if (failure.is(ErrorCode.LANE_MOVED) && !lane.log().equals(log)) {
            fetcher.join(lane);
        } else {
            fetcher.onFailure(List.of(lane), failure);
        }
    }

    /** The lane stays in its session. */
    void onAborted(FetchLane lane, long nextOffset) {
        fetcher.tell(Delivery.Kind.SKIP, List.of(lane), nextOffset);
        lane.offset = nextOffset;
        if (lane.offset >= lane.cursor.endOffset) {
            fetcher.stop(lane);
        }
    }

    private void onSealed(FetchLane lane, Failure failure, long endOffset) {
        if (lane.stream.whole && !lane.stream.route.stream().sealed()) {
            // It may have gained streamlets before the seal, and the user must not see an end without them.
            fetcher.rest(lane, failure);
        } else {
            fetcher.stop(lane);
            fetcher.tell(Delivery.Kind.END, List.of(lane), endOffset);
        }
    }

    private void onBehind(FetchLane lane, long startOffset) {
        if (lane.followsStart || policy == ResetPolicy.EARLIEST) {
            skip(lane, startOffset);
        } else if (policy == ResetPolicy.FAIL) {
            fetcher.fail(List.of(lane), new BehindStartException(lane.name, lane.offset, startOffset));
        } else {
            if (resetting.isEmpty()) {
                loop.execute(this::findEnds);
            }
            lane.reset = resetting;
            resetting.add(lane);
        }
    }

    /** A lane whose end is not found is fetched again, which brings it back here or shows what is wrong. */
    private void findEnds() {
        List<FetchLane> lanes = resetting;
        resetting = new ArrayList<>();
        Futures.then(
                loop,
                fetcher.findPositions(lanes, Start.latest()),
                ends -> goOn(lanes, ends),
                failure -> goOn(lanes, List.of()));
    }

    @SuppressWarnings("ReferenceEquality") // The list is the mark of its search.
    private void goOn(List<FetchLane> lanes, List<Position> found) {
        Map<StreamLane, Long> ends = new HashMap<>();
        found.forEach(end -> ends.put(end.streamLane(), end.offset()));
        for (FetchLane lane : lanes) {
            if (lane.reset == lanes) {
                lane.reset = null;
                skip(lane, ends.getOrDefault(lane.name, lane.offset));
            }
        }
    }

    private void skip(FetchLane lane, long offset) {
        fetcher.tell(Delivery.Kind.SKIP, List.of(lane), offset);
        lane.offset = offset;
        fetcher.join(lane);
    }
}
