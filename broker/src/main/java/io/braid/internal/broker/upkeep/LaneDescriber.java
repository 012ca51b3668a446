package io.braid.internal.broker.upkeep;

import io.braid.internal.broker.core.Refusals;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.DescribeLanes;
import io.braid.internal.protocol.rpc.Reply;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;

/** Answers {@link DescribeLanes}. */
public final class LaneDescriber {
    private final Lanes lanes;
    private final VirtualLog log;

    public LaneDescriber(Lanes lanes, VirtualLog log) {
        this.lanes = lanes;
        this.log = log;
    }

    public void describe(DescribeLanes request, Reply<DescribeLanes.Result> reply) {
        if (request.laneIds().length > Limits.MAX_LANES_PER_REQUEST) {
            reply.fail(Refusals.TOO_MANY_LANES);
        } else {
            log.proveOwnership(Reply.of(done -> reply.ok(describe(request.laneIds())), reply::fail));
        }
    }

    private DescribeLanes.Result describe(long[] laneIds) {
        Refusals refusals = new Refusals();
        for (int i = 0; i < laneIds.length; i++) {
            if (lanes.get(laneIds[i]) == null) {
                refusals.add(i, 1, Lanes.UNKNOWN_LANE);
            }
        }
        return new DescribeLanes.Result(
                column(laneIds, Lane::startOffset).toArray(),
                column(laneIds, Lane::durableOffset).toArray(),
                column(laneIds, Lane::storedBytes).toArray(),
                column(laneIds, Lane::lastWriteMillis).toArray(),
                column(laneIds, LaneDescriber::state).mapToInt(Math::toIntExact).toArray(),
                refusals.toList());
    }

    private LongStream column(long[] laneIds, ToLongFunction<Lane> field) {
        return LongStream.of(laneIds).map(laneId -> {
            Lane lane = lanes.get(laneId);
            return lane == null ? -1 : field.applyAsLong(lane);
        });
    }

    private static int state(Lane lane) {
        if (lane.hasMoved()) {
            return DescribeLanes.MOVED;
        }
        return lane.hasEnded() ? DescribeLanes.SEALED : DescribeLanes.OPEN;
    }
}
