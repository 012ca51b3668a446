package io.braid.internal.kafka.admin;

import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.Grant;
import java.util.List;
import java.util.NavigableMap;
import org.apache.kafka.clients.admin.EndpointType;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeClusterRequest;
import org.apache.kafka.common.requests.ListPartitionReassignmentsRequest;
import org.apache.kafka.common.requests.MetadataResponse;

/** Answers the questions about the cluster as a whole. */
public final class ClusterDescription {
    private ClusterDescription() {}

    public static void describe(Routes routes, Call call, DescribeClusterRequest request) {
        if (request.data().endpointType() != EndpointType.BROKER.id()) {
            call.fail(Errors.MISMATCHED_ENDPOINT_TYPE);
            return;
        }
        routes.find(
                List.of(),
                none -> {
                    NavigableMap<Integer, Node> brokers =
                            routes.brokers().reachable(call.connection().listener());
                    DescribeClusterResponseData response = new DescribeClusterResponseData()
                            .setClusterId(routes.cluster().clusterId())
                            .setControllerId(controller(brokers));
                    brokers.values()
                            .forEach(broker -> response.brokers()
                                    .add(new DescribeClusterResponseData.DescribeClusterBroker()
                                            .setBrokerId(broker.id())
                                            .setHost(broker.host())
                                            .setPort(broker.port())
                                            .setRack(broker.rack())));
                    if (request.data().includeClusterAuthorizedOperations()) {
                        response.setClusterAuthorizedOperations(Operations.onCluster(call.permits()));
                    }
                    call.respond(response);
                },
                failure -> call.hangUp(failure.message()));
    }

    /** Braid moves a lane in one step, so none is ever under way. Kafka's topic tool asks. */
    public static void listReassignments(Call call, ListPartitionReassignmentsRequest request) {
        Errors error = call.permits().onCluster(Grant.Action.READ) ? Errors.NONE : Errors.CLUSTER_AUTHORIZATION_FAILED;
        call.respond(new ListPartitionReassignmentsResponseData()
                .setErrorCode(error.code())
                .setErrorMessage(null));
    }

    /** Any broker takes what clients send to the controller. */
    static int controller(NavigableMap<Integer, Node> brokers) {
        return brokers.isEmpty() ? MetadataResponse.NO_CONTROLLER_ID : brokers.firstKey();
    }
}
