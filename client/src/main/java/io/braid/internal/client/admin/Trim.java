package io.braid.internal.client.admin;

import io.braid.client.Position;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.LaneWalk;
import io.braid.internal.client.cluster.LaneWalk.Step;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Refusal;
import io.braid.internal.protocol.message.TrimLanes;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Raises each lane's start in the span that has the new one. That span's broker drops the spans before it. */
final class Trim implements LaneWalk.Question<FindOffsets.Result> {
    private final List<Position> targets;
    private final Position[] starts;

    private Trim(List<Position> targets) {
        this.targets = targets;
        this.starts = new Position[targets.size()];
    }

    static CompletableFuture<List<Position>> run(
            Cluster cluster, Map<String, Route> routes, List<Position> targets, Duration timeout) {
        Trim trim = new Trim(targets);
        List<StreamLane> lanes = targets.stream().map(Position::streamLane).toList();
        return LaneWalk.run(cluster, routes::get, false, lanes, trim, timeout).thenApply(done -> List.of(trim.starts));
    }

    @Override
    public long begin(int index) {
        return targets.get(index).offset();
    }

    @Override
    public TrimLanes request(int logId, long[] laneIds, int[] indexes) {
        return new TrimLanes(
                logId,
                laneIds,
                Arrays.stream(indexes).mapToLong(i -> targets.get(i).offset()).toArray());
    }

    @Override
    public List<Refusal> refusals(FindOffsets.Result response) {
        return response.refusals();
    }

    @Override
    public Step take(FindOffsets.Result response, int item, int index, Route.Span span) {
        starts[index] = targets.get(index).streamLane().at(response.offsets()[item]);
        return Step.DONE;
    }
}
