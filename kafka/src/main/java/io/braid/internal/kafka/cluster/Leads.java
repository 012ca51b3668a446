package io.braid.internal.kafka.cluster;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Refusal;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ObjLongConsumer;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Decides whether this broker leads the partitions of a request. It refuses one only on a fresh route. */
public final class Leads {
    private final Routes routes;
    private final int nodeId;

    public Leads(Routes routes) {
        this.routes = routes;
        this.nodeId = routes.cluster().nodeId();
    }

    public Cluster cluster() {
        return routes.cluster();
    }

    /** The sound ones among {@code partitions}, by the log that takes their writes. */
    public static <P extends Partition> Map<Integer, List<P>> byLog(Collection<P> partitions) {
        Map<Integer, List<P>> byLog = new TreeMap<>();
        for (P partition : partitions) {
            if (partition.isSound()) {
                byLog.computeIfAbsent(partition.log().id(), id -> new ArrayList<>())
                        .add(partition);
            }
        }
        return byLog;
    }

    public static long[] laneIds(List<? extends Partition> partitions) {
        return partitions.stream().mapToLong(Partition::laneId).toArray();
    }

    /** Gives each partition a route or an error, and then runs {@code then}: at once, if all routes are remembered. */
    public void locate(Collection<? extends Partition> partitions, Runnable then) {
        List<Partition> doubtful = new ArrayList<>(0);
        for (Partition partition : partitions) {
            judge(partition, routes.recall(partition.topic()));
            if (!partition.isSound()) {
                doubtful.add(partition);
            }
        }
        lookUp(doubtful, true, then);
    }

    /** For a request that must not reach a topic that has been deleted, nor go by an outdated config. */
    public void locateAfresh(Collection<? extends Partition> partitions, Runnable then) {
        lookUp(partitions, false, then);
    }

    private void lookUp(Collection<? extends Partition> partitions, boolean mayFallBack, Runnable then) {
        if (partitions.isEmpty()) {
            then.run();
            return;
        }
        routes.find(
                partitions.stream().map(Partition::topic).toList(),
                found -> {
                    partitions.forEach(partition -> judge(partition, found.get(partition.topic())));
                    then.run();
                },
                failure -> {
                    for (Partition partition : partitions) {
                        judge(partition, mayFallBack ? routes.fallBackOn(partition.topic()) : null);
                        if (!partition.isSound() && partition.error() != Errors.TOPIC_AUTHORIZATION_FAILED) {
                            partition.refuse(Errors.NOT_LEADER_OR_FOLLOWER, failure.message());
                        }
                    }
                    then.run();
                });
    }

    /** Passes a broker's failure on. One that may pass has the client, and this core, look the topic up again. */
    public void refuse(Partition partition, Failure failure) {
        if (failure.retriable() && !failure.is(ErrorCode.OUT_OF_ORDER)) {
            routes.doubt(partition.topic());
        }
        partition.refuse(errorOf(failure), failure.message());
    }

    public void refuse(List<? extends Partition> partitions, List<Refusal> refusals) {
        for (Refusal refusal : refusals) {
            partitions
                    .subList(refusal.index(), refusal.index() + refusal.count())
                    .forEach(partition -> refuse(partition, refusal.failure()));
        }
    }

    /** Gives {@code onEnd} each sound partition with its end, as its proven owner has it. */
    public <P extends Partition> void findEnds(List<P> partitions, ObjLongConsumer<P> onEnd, Runnable then) {
        Steps.all(
                byLog(partitions).entrySet(),
                (log, done) -> cluster()
                        .local()
                        .call(
                                new FindOffsets(log.getKey(), laneIds(log.getValue()), FindOffsets.LATEST),
                                Unpooled.EMPTY_BUFFER,
                                offsetsOf(log.getValue(), onEnd, done)),
                then);
    }

    /** A reply that gives each of the partitions that were asked about its offset or its error. */
    public <P extends Partition> Reply<FindOffsets.Result> offsetsOf(
            List<P> asked, ObjLongConsumer<P> onOffset, Runnable then) {
        return Reply.of(
                result -> {
                    refuse(asked, result.refusals());
                    for (int i = 0; i < asked.size(); i++) {
                        if (asked.get(i).isSound()) {
                            onOffset.accept(asked.get(i), result.offsets()[i]);
                        }
                    }
                    then.run();
                },
                failure -> {
                    asked.forEach(partition -> refuse(partition, failure));
                    then.run();
                });
    }

    private void judge(Partition partition, @Nullable Route route) {
        partition.follow(route);
        if (route == null || !partition.isSound()) {
            return;
        }
        int expected = partition.leaderEpoch();
        int epoch = route.leaderEpoch(partition.index());
        if (expected != Partition.ANY_EPOCH && expected != epoch) {
            partition.refuse(expected < epoch ? Errors.FENCED_LEADER_EPOCH : Errors.UNKNOWN_LEADER_EPOCH, null);
        } else if (route.leader(partition.index()) != nodeId) {
            partition.refuse(Errors.NOT_LEADER_OR_FOLLOWER, null);
        }
    }

    public static Errors errorOf(Failure failure) {
        return switch (failure.error()) {
            case OUT_OF_ORDER -> Errors.OUT_OF_ORDER_SEQUENCE_NUMBER;
            // A batch that its transaction's end has overtaken may have used up its sequences. A new epoch mends that.
            case PRODUCER_FENCED, TRANSACTION_ABORTED -> Errors.INVALID_PRODUCER_EPOCH;
            case UNKNOWN_PRODUCER -> Errors.INVALID_PRODUCER_ID_MAPPING;
            case NO_TRANSACTION -> Errors.INVALID_TXN_STATE;
            case CORRUPT_CHUNK, DAMAGED -> Errors.CORRUPT_MESSAGE;
            case INVALID_RECORDS -> Errors.INVALID_RECORD;
            case RECORD_TOO_LARGE -> Errors.MESSAGE_TOO_LARGE;
            case OFFSET_OUT_OF_RANGE, BEHIND_START -> Errors.OFFSET_OUT_OF_RANGE;
            case SEALED, LIMIT_EXCEEDED -> Errors.POLICY_VIOLATION;
            case DISK_FULL -> Errors.KAFKA_STORAGE_ERROR;
            case INVALID_REQUEST -> Errors.INVALID_REQUEST;
            default ->
                failure.retriable() || failure.is(ErrorCode.WRONG_CLUSTER)
                        ? Errors.NOT_LEADER_OR_FOLLOWER
                        : Errors.UNKNOWN_SERVER_ERROR;
        };
    }
}
