package io.braid.internal.broker.upkeep;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.core.Refusals;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Checkpointer;
import io.braid.internal.broker.log.LaneFollower;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.TrimLanes;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Answers {@link TrimLanes}. A lane's earlier spans go first, so that no reader ever meets a hole. */
public final class Trims {
    private final Lanes lanes;
    private final VirtualLog log;
    private final LaneFollower follower;
    private final Checkpointer checkpointer;
    private final Set<Reply<?>> dropping = new LinkedHashSet<>();

    public Trims(Tenure tenure, Lanes lanes, VirtualLog log, LaneFollower follower, Checkpointer checkpointer) {
        this.lanes = lanes;
        this.log = log;
        this.follower = follower;
        this.checkpointer = checkpointer;
        tenure.onEnd(() -> dropping.forEach(reply -> reply.fail(Tenure.notOwner(tenure.logId()))));
    }

    public void trim(TrimLanes request, Reply<FindOffsets.Result> reply) {
        if (request.laneIds().length > Limits.MAX_LANES_PER_REQUEST) {
            reply.fail(Refusals.TOO_MANY_LANES);
        } else if (request.laneIds().length != request.offsets().length
                || LongStream.of(request.offsets()).anyMatch(offset -> offset < 0)) {
            reply.fail(ErrorCode.INVALID_REQUEST.because("A trim needs one offset per lane, and none below 0."));
        } else {
            log.proveOwnership(Reply.of(done -> dropEarlierSpans(request, reply), reply::fail));
        }
    }

    private void dropEarlierSpans(TrimLanes request, Reply<FindOffsets.Result> reply) {
        List<Lane> later = new ArrayList<>();
        for (int i = 0; i < request.laneIds().length; i++) {
            Lane lane = lanes.get(request.laneIds()[i]);
            long offset = request.offsets()[i];
            if (lane != null
                    && lane.hasEarlierSpans()
                    && offset >= lane.startOffset()
                    && offset <= lane.stableOffset()) {
                later.add(lane);
            }
        }
        dropping.add(reply);
        follower.dropSpans(later, List.of(), () -> {
            dropping.remove(reply);
            raiseStarts(request, reply);
        });
    }

    private void raiseStarts(TrimLanes request, Reply<FindOffsets.Result> reply) {
        long[] starts = new long[request.laneIds().length];
        Refusals refusals = new Refusals();
        List<Lane> changed = new ArrayList<>();
        for (int i = 0; i < starts.length; i++) {
            Lane lane = lanes.get(request.laneIds()[i]);
            long offset = request.offsets()[i];
            Failure refusal = lane == null ? Lanes.UNKNOWN_LANE : refusal(lane, offset);
            if (lane == null || refusal != null) {
                starts[i] = -1;
                refusals.add(i, 1, requireNonNull(refusal));
            } else {
                if (offset > lane.startOffset()) {
                    lanes.trim(lane, offset);
                    changed.add(lane);
                }
                starts[i] = lane.startOffset();
            }
        }
        checkpointer.record(changed);
        log.whenDurable(Reply.of(done -> reply.ok(new FindOffsets.Result(starts, refusals.toList())), reply::fail));
    }

    private static @Nullable Failure refusal(Lane lane, long offset) {
        boolean pastEnd = offset > lane.durableOffset();
        if (pastEnd && !lane.hasMoved()) {
            return ErrorCode.OFFSET_OUT_OF_RANGE.because(
                    "Offset " + offset + " is past the end of the lane, which is at " + lane.durableOffset() + ".");
        }
        if (!pastEnd && offset > lane.stableOffset()) {
            return ErrorCode.OFFSET_OUT_OF_RANGE.because("An undecided transaction begins at offset "
                    + lane.stableOffset() + ", and a trim cannot pass it. Commit or abort it first.");
        }
        return pastEnd || lane.hasEarlierSpans() ? Lanes.MOVED : null;
    }
}
