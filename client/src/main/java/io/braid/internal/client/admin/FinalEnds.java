package io.braid.internal.client.admin;

import static java.util.Objects.requireNonNull;

import io.braid.client.Position;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.LaneWalk;
import io.braid.internal.client.cluster.LaneWalk.Step;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.message.DescribeLanes;
import io.braid.internal.protocol.message.StreamEntry;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Waits until the broker of each lane of a sealed stream knows of the seal, and so of the lane's end. */
final class FinalEnds implements DescribeQuestion {
    private final List<StreamLane> lanes;
    private final Position[] ends;

    private FinalEnds(List<StreamLane> lanes) {
        this.lanes = lanes;
        this.ends = new Position[lanes.size()];
    }

    /** {@code sealed} has the final lanes, which may be more than the stream had at any lookup before the seal. */
    static CompletableFuture<List<Position>> await(Cluster cluster, StreamEntry sealed, Duration timeout) {
        FinalEnds question = new FinalEnds(Route.lanesOf(sealed));
        return cluster.routes(List.of(sealed.name()), timeout)
                .thenCompose(routes -> {
                    if (requireNonNull(routes.get(sealed.name())).stream().streamId() != sealed.streamId()) {
                        throw Errors.deletedStream(sealed.name());
                    }
                    return LaneWalk.run(cluster, routes::get, false, question.lanes, question, timeout);
                })
                .thenApply(done -> List.of(question.ends));
    }

    @Override
    public long begin(int index) {
        return Long.MAX_VALUE;
    }

    @Override
    public Step take(DescribeLanes.Result response, int item, int index, Route.Span span) {
        ends[index] = lanes.get(index).at(response.endOffsets()[item]);
        return response.states()[item] == DescribeLanes.SEALED ? Step.DONE : Step.AGAIN;
    }
}
