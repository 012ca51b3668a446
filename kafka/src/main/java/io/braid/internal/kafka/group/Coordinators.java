package io.braid.internal.kafka.group;

import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.transaction.TransactionListings;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Grant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.FindCoordinatorRequest;
import org.apache.kafka.common.requests.FindCoordinatorResponse;
import org.jspecify.annotations.Nullable;

/** Answers FindCoordinator. */
public final class Coordinators {
    private final Routes routes;
    private final Home home;

    public Coordinators(Routes routes, Home home) {
        this.routes = routes;
        this.home = home;
    }

    public void find(Call call, FindCoordinatorRequest request) {
        byte type = request.data().keyType();
        Consumer<Failure> onFailure = failure -> call.fail(Errors.COORDINATOR_NOT_AVAILABLE);
        if (type == FindCoordinatorRequest.CoordinatorType.GROUP.id()) {
            home.find(
                    route -> {
                        Map<Integer, Node> brokers =
                                routes.brokers().reachable(call.connection().listener());
                        answer(
                                call,
                                request.data(),
                                name -> brokers.get(
                                        Home.logOf(route, name).broker().nodeId()));
                    },
                    onFailure);
        } else if (type == FindCoordinatorRequest.CoordinatorType.TRANSACTION.id()) {
            routes.find(
                    List.of(),
                    none -> {
                        List<Node> brokers = List.copyOf(routes.brokers()
                                .reachable(call.connection().listener())
                                .values());
                        answer(call, request.data(), id -> TransactionListings.coordinatorOf(id, brokers));
                    },
                    onFailure);
        } else {
            call.fail(Errors.INVALID_REQUEST);
        }
    }

    private static void answer(Call call, FindCoordinatorRequestData request, Function<String, @Nullable Node> pick) {
        boolean ofGroup = request.keyType() == FindCoordinatorRequest.CoordinatorType.GROUP.id();
        Function<String, FindCoordinatorResponseData.Coordinator> describe = key -> {
            if (!call.seen(ofGroup ? Grant.Kind.CONSUMER_GROUP : Grant.Kind.TRANSACTIONAL_ID)
                    .test(key)) {
                Errors error =
                        ofGroup ? Errors.GROUP_AUTHORIZATION_FAILED : Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED;
                return FindCoordinatorResponse.prepareCoordinatorResponse(error, key, Node.noNode());
            }
            Node node = pick.apply(key);
            return node == null
                    ? FindCoordinatorResponse.prepareCoordinatorResponse(
                            Errors.COORDINATOR_NOT_AVAILABLE, key, Node.noNode())
                    : FindCoordinatorResponse.prepareCoordinatorResponse(Errors.NONE, key, node);
        };
        if (call.version() >= FindCoordinatorRequest.MIN_BATCHED_VERSION) {
            call.respond(new FindCoordinatorResponseData()
                    .setCoordinators(
                            request.coordinatorKeys().stream().map(describe).toList()));
        } else {
            FindCoordinatorResponseData.Coordinator one = describe.apply(request.key());
            call.respond(new FindCoordinatorResponseData()
                    .setErrorCode(one.errorCode())
                    .setErrorMessage(null)
                    .setNodeId(one.nodeId())
                    .setHost(one.host())
                    .setPort(one.port()));
        }
    }
}
