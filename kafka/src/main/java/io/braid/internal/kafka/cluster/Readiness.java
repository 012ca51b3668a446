package io.braid.internal.kafka.cluster;

import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.rpc.Reply;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/** A broker hears of a new lane a moment after the coordinator, and a client that does not retry would be refused. */
public final class Readiness {
    private static final int PATIENCE_MILLIS = 3000;

    private Readiness() {}

    /** Runs {@code then} once the brokers serve all lanes of these new or grown topics, or have taken too long. */
    public static void await(Cluster cluster, Collection<Route> routes, Runnable then) {
        // A log learns of its lanes in the order of their ids.
        Map<Route.Log, Long> newest = new LinkedHashMap<>();
        for (Route route : routes) {
            for (int partition = 0; partition < route.partitions(); partition++) {
                newest.merge(route.log(partition), route.laneId(partition), Math::max);
            }
        }
        Steps.all(
                newest.entrySet(),
                (lane, done) -> Patience.<Done>within(
                        cluster.loop(),
                        PATIENCE_MILLIS,
                        attempt -> probe(cluster, lane.getKey(), lane.getValue(), attempt),
                        Reply.of(served -> done.run(), failure -> done.run())),
                then);
    }

    private static void probe(Cluster cluster, Route.Log log, long laneId, Reply<Done> reply) {
        cluster.broker(log.broker())
                .call(
                        new FindOffsets(log.id(), new long[] {laneId}, FindOffsets.LATEST),
                        found -> {
                            if (found.refusals().isEmpty()) {
                                reply.ok(Done.DONE);
                            } else {
                                reply.fail(found.refusals().get(0).failure());
                            }
                        },
                        reply::fail);
    }
}
