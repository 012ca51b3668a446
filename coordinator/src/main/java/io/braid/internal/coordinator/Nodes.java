package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Role;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;

/** The registered nodes, in order of id. */
final class Nodes {
    static final int MAX_NODES = 1000;

    private final NavigableMap<Integer, Node> byId = new TreeMap<>();

    Collection<Node> all() {
        return byId.values();
    }

    List<Node> withRole(Role role) {
        return byId.values().stream().filter(node -> node.has(role)).toList();
    }

    List<NodeAddress> addresses() {
        return byId.values().stream().map(Node::address).toList();
    }

    boolean contains(int nodeId) {
        return byId.containsKey(nodeId);
    }

    /** Nodes are never removed, so every id in the state or in a command has one. */
    Node get(int nodeId) {
        return requireNonNull(byId.get(nodeId));
    }

    /** Throws {@link Refused} unless {@code incarnation} is the one that registered last. */
    Node running(int nodeId, long incarnation) {
        Node node = byId.get(nodeId);
        if (node == null || node.registration.incarnation() != incarnation) {
            throw new Refused(ErrorCode.NOT_REGISTERED, "This run of node " + nodeId + " has not registered.");
        }
        return node;
    }

    void put(Node node) {
        byId.put(node.id(), node);
    }

    void register(Register request) {
        Node node = byId.get(request.nodeId());
        if (node == null) {
            if (byId.size() >= MAX_NODES) {
                throw new Refused(ErrorCode.LIMIT_EXCEEDED, "A cluster may have " + MAX_NODES + " nodes.");
            }
            put(new Node(request, 0));
            onAddressesChanged();
        } else if (!node.registration.directoryId().equals(request.directoryId())) {
            throw new Refused(
                    ErrorCode.WRONG_DIRECTORY,
                    "Node " + node.id() + " is registered with another data folder. Start it on that folder, or give"
                            + " this one a node id that has not been used.");
        } else if (node.registration.incarnation() != request.incarnation()) {
            restart(node, request);
        }
    }

    private void restart(Node node, Register request) {
        requireKept(request, Role.BROKER, node.logs.size(), "virtual logs");
        requireKept(request, Role.BACKUP, node.replicas, "replicas");
        if (!node.registration.address().equals(request.address())) {
            onAddressesChanged();
        }
        node.registration = request;
        if (!node.logs.isEmpty()) {
            node.logs.values().forEach(log -> log.epoch = Math.incrementExact(log.epoch));
            node.watchVersion++;
        }
    }

    private static void requireKept(Register request, Role role, long held, String what) {
        if (held > 0 && !request.roles().contains(role)) {
            throw new Refused(
                    ErrorCode.INVALID_CONFIG,
                    "Node " + request.nodeId() + " cannot drop its "
                            + role.name().toLowerCase(Locale.ROOT) + " role, because it still holds " + what + " ("
                            + held + "). Start it with that role.");
        }
    }

    private void onAddressesChanged() {
        byId.values().forEach(node -> node.watchVersion++);
    }
}
