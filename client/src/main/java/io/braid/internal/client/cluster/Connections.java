package io.braid.internal.client.cluster;

import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.runtime.Address;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** One connection to each node or core that has been called, which says whom it expects there. Owned by the loop. */
public final class Connections {
    /** Whom a connection is for. */
    record Peer(NodeAddress node, int core) {}

    private final Cluster cluster;
    private final Function<Peer, Connection> opener;
    private final Consumer<NodeAddress> onLeft;
    private final Map<Peer, Connection> open = new LinkedHashMap<>();
    private final Map<NodeAddress, BrokerLink> links = new LinkedHashMap<>();
    private boolean closed;

    Connections(Cluster cluster, Function<Peer, Connection> opener, Consumer<NodeAddress> onLeft) {
        this.cluster = cluster;
        this.opener = opener;
        this.onLeft = onLeft;
    }

    public BrokerLink toBroker(NodeAddress broker) {
        return links.computeIfAbsent(broker, key -> new BrokerLink(cluster, this, broker));
    }

    public void close() {
        closed = true;
        List.copyOf(open.values()).forEach(Connection::close);
    }

    boolean isClosed() {
        return closed;
    }

    Endpoint toAnyNodeAt(Address address) {
        return to(new NodeAddress(Hello.ANY_NODE, address));
    }

    Endpoint to(NodeAddress node) {
        return to(node, Hello.ANY_CORE);
    }

    Endpoint to(NodeAddress node, int core) {
        Connection connection = open.computeIfAbsent(new Peer(node, core), opener);
        if (closed) {
            connection.close();
        }
        return connection;
    }

    /** Drops each connection on which a call waits for a log that has another owner by these fresh routes. */
    void leaveFormerOwners(Collection<Route> routes) {
        Map<Integer, NodeAddress> owners = new HashMap<>();
        routes.forEach(route -> route.forEachLog(log -> owners.put(log.logId(), log.broker())));
        for (NodeAddress broker : List.copyOf(links.keySet())) {
            if (!closed && toBroker(broker).waitsInVain(owners)) {
                List<Peer> peers = open.keySet().stream()
                        .filter(peer -> peer.node.equals(broker))
                        .toList();
                peers.stream().map(open::remove).toList().forEach(Connection::close);
                onLeft.accept(broker);
            }
        }
    }
}
