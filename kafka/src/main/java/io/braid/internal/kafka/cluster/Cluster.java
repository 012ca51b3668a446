package io.braid.internal.kafka.cluster;

import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import io.netty.buffer.Unpooled;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * What one core can reach. Only that core's loop uses it.
 *
 * @param local this node's broker
 * @param remote the broker of another node
 */
public record Cluster(
        Loop loop,
        String clusterId,
        int nodeId,
        KafkaConfig config,
        Endpoint coordinator,
        Endpoint local,
        Function<NodeAddress, Endpoint> remote) {
    /** Outlasts an election, and is well within the time-outs of Kafka's clients. */
    public static final int PATIENCE_MILLIS = 5000;

    /** Asks the coordinator, and again while it may yet answer. The request must be safe to repeat. */
    public <R> void ask(Request<R> request, Consumer<R> onResponse, Consumer<Failure> onFailure) {
        Patience.<R>within(
                loop,
                PATIENCE_MILLIS,
                attempt -> coordinator.call(request, Unpooled.EMPTY_BUFFER, attempt),
                Reply.of(onResponse, onFailure));
    }

    public Endpoint broker(NodeAddress node) {
        return node.nodeId() == nodeId ? local : remote.apply(node);
    }
}
