package io.braid.internal.client.cluster;

import static java.util.Objects.requireNonNull;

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

/** One connection to each node that has been called, which says whom it expects there. Owned by the loop. */
public final class Connections {
    private final Cluster cluster;
    private final Function<NodeAddress, Connection> opener;
    private final Consumer<NodeAddress> onLeft;
    private final Map<NodeAddress, Connection> open = new LinkedHashMap<>();
    private final Map<NodeAddress, BrokerLink> links = new LinkedHashMap<>();
    private boolean closed;

    Connections(Cluster cluster, Function<NodeAddress, Connection> opener, Consumer<NodeAddress> onLeft) {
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
        Connection connection = open.computeIfAbsent(node, opener);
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
                requireNonNull(open.remove(broker)).close();
                onLeft.accept(broker);
            }
        }
    }
}
