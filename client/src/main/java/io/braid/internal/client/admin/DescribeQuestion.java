package io.braid.internal.client.admin;

import io.braid.internal.client.cluster.LaneWalk;
import io.braid.internal.protocol.message.DescribeLanes;
import io.braid.internal.protocol.message.Refusal;
import java.util.List;

/** A question that {@link DescribeLanes} answers. */
interface DescribeQuestion extends LaneWalk.Question<DescribeLanes.Result> {
    @Override
    default DescribeLanes request(int logId, long[] laneIds, int[] indexes) {
        return new DescribeLanes(logId, laneIds);
    }

    @Override
    default List<Refusal> refusals(DescribeLanes.Result response) {
        return response.refusals();
    }
}
