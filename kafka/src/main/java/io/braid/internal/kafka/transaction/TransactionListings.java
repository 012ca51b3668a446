package io.braid.internal.kafka.transaction;

import static java.util.Objects.requireNonNullElse;

import io.braid.internal.kafka.cluster.Cluster;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.SafePattern;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.ListKafkaProducers;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.DescribeTransactionsResponseData;
import org.apache.kafka.common.message.ListTransactionsRequestData;
import org.apache.kafka.common.message.ListTransactionsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeTransactionsRequest;
import org.apache.kafka.common.requests.ListTransactionsRequest;
import org.jspecify.annotations.Nullable;

/** Lists and describes transactional ids. A client asks every broker for a list, and each gives its share. */
public final class TransactionListings {
    private static final Set<String> KAFKA_STATES = Set.of(
            "Empty",
            "Ongoing",
            "PrepareCommit",
            "PrepareAbort",
            "CompleteCommit",
            "CompleteAbort",
            "Dead",
            "PrepareEpochFence");

    private final Routes routes;
    private final Cluster cluster;

    public TransactionListings(Routes routes) {
        this.routes = routes;
        this.cluster = routes.cluster();
    }

    /** The broker to which a transactional id's client is sent, or null when there is none. */
    public static @Nullable Node coordinatorOf(String transactionalId, List<Node> brokers) {
        return brokers.isEmpty() ? null : brokers.get(Math.floorMod(transactionalId.hashCode(), brokers.size()));
    }

    public void list(Call call, ListTransactionsRequest request) {
        ListTransactionsRequestData data = request.data();
        String text = requireNonNullElse(data.transactionalIdPattern(), "");
        Predicate<String> matches = text.isEmpty() ? id -> true : SafePattern.compile(text);
        if (matches == null) {
            call.fail(Errors.INVALID_REGULAR_EXPRESSION);
            return;
        }
        ListTransactionsResponseData response = new ListTransactionsResponseData()
                .setUnknownStateFilters(data.stateFilters().stream()
                        .filter(state -> !KAFKA_STATES.contains(state))
                        .toList());
        Set<Long> producerIds = Set.copyOf(data.producerIdFilters());
        Set<String> states = Set.copyOf(data.stateFilters());
        long latestMillis = cluster.loop().currentTimeMillis() - data.durationFilter();
        routes.find(
                List.of(),
                none -> {
                    List<Node> brokers = List.copyOf(routes.brokers()
                            .reachable(call.connection().listener())
                            .values());
                    Predicate<ListKafkaProducers.Listed> wanted = listed -> {
                        Node coordinator = coordinatorOf(listed.producer().transactionalId(), brokers);
                        return coordinator != null
                                && coordinator.id() == cluster.nodeId()
                                && (states.isEmpty() || states.contains(nameOf(listed.state())))
                                && (producerIds.isEmpty()
                                        || producerIds.contains(
                                                listed.producer().producerId()))
                                && (data.durationFilter() < 0
                                        || (listed.beganMillis() >= 0 && listed.beganMillis() < latestMillis))
                                && call.seen(Grant.Kind.TRANSACTIONAL_ID)
                                        .test(listed.producer().transactionalId())
                                && matches.test(listed.producer().transactionalId());
                    };
                    listAfter("", wanted, call, response);
                },
                failure -> call.fail(Errors.COORDINATOR_LOAD_IN_PROGRESS));
    }

    public void describe(Call call, DescribeTransactionsRequest request) {
        List<String> ids = request.data().transactionalIds().stream().distinct().toList();
        if (ids.isEmpty() || ids.size() > ListKafkaProducers.PAGE) {
            call.fail(Errors.INVALID_REQUEST);
            return;
        }
        cluster.ask(
                new ListKafkaProducers(ids, ""),
                result -> {
                    Map<String, ListKafkaProducers.Listed> found = new HashMap<>();
                    result.producers()
                            .forEach(listed -> found.put(listed.producer().transactionalId(), listed));
                    call.respond(new DescribeTransactionsResponseData()
                            .setTransactionStates(ids.stream()
                                    .map(id -> describe(call, id, found.get(id)))
                                    .toList()));
                },
                failure -> call.fail(Errors.COORDINATOR_LOAD_IN_PROGRESS));
    }

    private void listAfter(
            String after,
            Predicate<ListKafkaProducers.Listed> wanted,
            Call call,
            ListTransactionsResponseData response) {
        cluster.ask(
                new ListKafkaProducers(List.of(), after),
                page -> {
                    page.producers().stream()
                            .filter(wanted)
                            .forEach(listed -> response.transactionStates()
                                    .add(new ListTransactionsResponseData.TransactionState()
                                            .setTransactionalId(
                                                    listed.producer().transactionalId())
                                            .setProducerId(listed.producer().producerId())
                                            .setTransactionState(nameOf(listed.state()))));
                    if (page.more()) {
                        ListKafkaProducers.Listed last =
                                page.producers().get(page.producers().size() - 1);
                        listAfter(last.producer().transactionalId(), wanted, call, response);
                    } else {
                        call.respond(response);
                    }
                },
                failure -> call.fail(Errors.COORDINATOR_LOAD_IN_PROGRESS));
    }

    private static DescribeTransactionsResponseData.TransactionState describe(
            Call call, String id, ListKafkaProducers.@Nullable Listed listed) {
        DescribeTransactionsResponseData.TransactionState state =
                new DescribeTransactionsResponseData.TransactionState().setTransactionalId(id);
        if (!call.seen(Grant.Kind.TRANSACTIONAL_ID).test(id)) {
            return state.setErrorCode(Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED.code());
        }
        if (listed == null) {
            return state.setErrorCode(Errors.TRANSACTIONAL_ID_NOT_FOUND.code());
        }
        for (ListKafkaProducers.NamedLane lane : listed.lanes()) {
            if (!call.seen(Grant.Kind.STREAM).test(lane.stream())) {
                continue;
            }
            if (state.topics().find(lane.stream()) == null) {
                state.topics().add(new DescribeTransactionsResponseData.TopicData().setTopic(lane.stream()));
            }
            state.topics().find(lane.stream()).partitions().add(lane.index());
        }
        return state.setTransactionState(nameOf(listed.state()))
                .setTransactionTimeoutMs((int) listed.timeoutMillis())
                .setTransactionStartTimeMs(listed.beganMillis())
                .setProducerId(listed.producer().producerId())
                .setProducerEpoch((short) listed.producer().epoch());
    }

    private static String nameOf(ListKafkaProducers.State state) {
        return switch (state) {
            case EMPTY -> "Empty";
            case OPEN -> "Ongoing";
            case COMMITTED -> "CompleteCommit";
            case ABORTED -> "CompleteAbort";
        };
    }
}
