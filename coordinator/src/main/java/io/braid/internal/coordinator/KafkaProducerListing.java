package io.braid.internal.coordinator;

import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.ListKafkaProducers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Answers {@link ListKafkaProducers}. */
final class KafkaProducerListing {
    private KafkaProducerListing() {}

    static ListKafkaProducers.Result of(ClusterState state, ListKafkaProducers request) {
        boolean listing = request.transactionalIds().isEmpty();
        Stream<Transactor> holders = listing
                ? state.transactors.holdersAfter(request.after()).stream()
                : request.transactionalIds().stream()
                        .distinct()
                        .flatMap(id -> Stream.ofNullable(state.transactors.holderOf(id)));
        List<ListKafkaProducers.Listed> page = holders.filter(Transactor::isKafka)
                .limit(ListKafkaProducers.PAGE)
                .map(holder -> new ListKafkaProducers.Listed(
                        holder.kafkaId(),
                        stateOf(holder),
                        holder.claim.timeoutMillis(),
                        holder.open == null ? -1 : holder.open.beganMillis,
                        holder.open == null || listing ? List.of() : lanesOf(holder.open, state.streams)))
                .toList();
        return new ListKafkaProducers.Result(page, page.size() == ListKafkaProducers.PAGE);
    }

    private static ListKafkaProducers.State stateOf(Transactor producer) {
        if (producer.open != null) {
            return ListKafkaProducers.State.OPEN;
        }
        if (!producer.kafka.ended()) {
            return ListKafkaProducers.State.EMPTY;
        }
        return producer.outcome == Decision.Outcome.COMMITTED
                ? ListKafkaProducers.State.COMMITTED
                : ListKafkaProducers.State.ABORTED;
    }

    private static List<ListKafkaProducers.NamedLane> lanesOf(Transaction transaction, Streams streams) {
        List<ListKafkaProducers.NamedLane> lanes = new ArrayList<>();
        for (long laneId : transaction.laneIds) {
            PlacedStream stream = streams.find(LaneId.streamId(laneId));
            if (stream != null) {
                lanes.add(new ListKafkaProducers.NamedLane(stream.name, LaneId.index(laneId)));
            }
        }
        return lanes;
    }
}
