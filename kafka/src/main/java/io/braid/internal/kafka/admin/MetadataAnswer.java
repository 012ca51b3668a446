package io.braid.internal.kafka.admin;

import io.braid.internal.kafka.cluster.Route;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.kafka.wire.Encoder;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.MetadataResponse;

/** A Metadata response. Each topic is encoded as it comes, so that a long listing is never on the heap. */
final class MetadataAnswer {
    private static final int MAX_BYTES = 128 << 20;
    private static final short FIRST_FLEXIBLE = 9;
    private static final short FIRST_WITH_NULL_NAMES = 12;

    private final Routes routes;
    private final Call call;
    private final MetadataRequestData request;
    private final ByteBuf topics;
    private final Encoder encoder;
    private int count;

    MetadataAnswer(Routes routes, Call call, MetadataRequestData request) {
        this.routes = routes;
        this.call = call;
        this.request = request;
        this.topics = routes.cluster().loop().allocator().ioBuffer();
        this.encoder = new Encoder(topics);
    }

    boolean isTooLarge() {
        return topics.readableBytes() > MAX_BYTES;
    }

    void add(Topic topic, Errors error) {
        write(new MetadataResponseData.MetadataResponseTopic()
                .setName(topic.isNamed() || call.version() < FIRST_WITH_NULL_NAMES ? topic.name() : null)
                .setTopicId(topic.id())
                .setErrorCode(error.code()));
    }

    void add(List<Route> some) {
        List<Integer> brokers = routes.brokers().ids();
        Set<Integer> up =
                routes.brokers().reachable(call.connection().listener()).keySet();
        for (Route route : some) {
            if (isTooLarge()) {
                return;
            }
            MetadataResponseData.MetadataResponseTopic topic = new MetadataResponseData.MetadataResponseTopic()
                    .setName(route.name())
                    .setTopicId(route.id());
            for (int partition = 0; partition < route.partitions(); partition++) {
                topic.partitions().add(partitionOf(route, partition, brokers, up));
            }
            if (request.includeTopicAuthorizedOperations()) {
                topic.setTopicAuthorizedOperations(Operations.onTopic(call.permits(), route.name()));
            }
            write(topic);
        }
    }

    void abandon(String reason) {
        topics.release();
        call.hangUp(reason);
    }

    /** The topics take the place of the empty list in a response that has none. */
    void send(UnaryOperator<ByteBuf> finish) {
        if (isTooLarge()) {
            abandon("The metadata that it asks for is too large to send. Name fewer topics.");
            return;
        }
        NavigableMap<Integer, Node> brokers =
                routes.brokers().reachable(call.connection().listener());
        MetadataResponseData response = new MetadataResponseData()
                .setClusterId(routes.cluster().clusterId())
                .setControllerId(ClusterDescription.controller(brokers));
        for (Node broker : brokers.values()) {
            response.brokers()
                    .add(new MetadataResponseData.MetadataResponseBroker()
                            .setNodeId(broker.id())
                            .setHost(broker.host())
                            .setPort(broker.port())
                            .setRack(broker.rack()));
        }
        if (request.includeClusterAuthorizedOperations()) {
            response.setClusterAuthorizedOperations(Operations.onCluster(call.permits()));
        }
        ByteBuf head = Encoder.encode(response, call.version(), topics.alloc());
        int tailStart = head.writerIndex() - tailBytes(call.version());
        topics.writeBytes(head, tailStart, head.writerIndex() - tailStart);
        if (call.version() >= FIRST_FLEXIBLE) {
            new Encoder(head.writerIndex(tailStart - 1)).writeUnsignedVarint(count + 1);
        } else {
            head.writerIndex(tailStart - Integer.BYTES).writeInt(count);
        }
        call.respond(finish.apply(topics.alloc().compositeDirectBuffer(2).addComponents(true, head, topics)));
    }

    /** What follows the topics: the cluster's operations, an error code, and tagged fields. */
    private static int tailBytes(short version) {
        return (version >= 8 && version <= 10 ? Integer.BYTES : 0)
                + (version >= 13 ? Short.BYTES : 0)
                + (version >= FIRST_FLEXIBLE ? 1 : 0);
    }

    /** Each segment has backups of its own, so the replicas named are only as many as there are: the next brokers. */
    private static MetadataResponseData.MetadataResponsePartition partitionOf(
            Route route, int partition, List<Integer> brokers, Set<Integer> up) {
        int leader = route.leader(partition);
        boolean led = up.contains(leader);
        MetadataResponseData.MetadataResponsePartition answer = new MetadataResponseData.MetadataResponsePartition()
                .setPartitionIndex(partition)
                .setErrorCode((led ? Errors.NONE : Errors.LEADER_NOT_AVAILABLE).code())
                .setLeaderId(led ? leader : MetadataResponse.NO_LEADER_ID)
                .setLeaderEpoch(route.leaderEpoch(partition));
        int first = Math.max(0, brokers.indexOf(leader));
        for (int i = 0; i < Math.min(route.spec().replicas(), brokers.size()); i++) {
            Integer replica = brokers.get((first + i) % brokers.size());
            answer.replicaNodes().add(replica);
            (up.contains(replica) ? answer.isrNodes() : answer.offlineReplicas()).add(replica);
        }
        return answer;
    }

    private void write(MetadataResponseData.MetadataResponseTopic topic) {
        encoder.write(topic, call.version());
        count++;
    }
}
