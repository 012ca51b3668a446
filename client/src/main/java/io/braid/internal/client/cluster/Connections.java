package io.braid.internal.client.cluster;

import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Network;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One connection to each node that has been called, which says whom it expects there. Owned by the loop. */
public final class Connections {
    private final Loop loop;
    private final Network network;
    private final String clusterId;
    private final Duration timeout;
    private final Map<NodeAddress, Connection> open = new LinkedHashMap<>();

    Connections(Loop loop, Network network, String clusterId, Duration timeout) {
        this.loop = loop;
        this.network = network;
        this.clusterId = clusterId;
        this.timeout = timeout;
    }

    public Endpoint to(NodeAddress node) {
        return open.computeIfAbsent(
                node,
                key -> new Connection(
                        loop, network, node.address(), new Hello(false, clusterId, node.nodeId()), timeout));
    }

    public void close() {
        List.copyOf(open.values()).forEach(Connection::close);
    }
}
