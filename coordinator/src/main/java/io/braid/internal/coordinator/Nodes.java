package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Role;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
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

    List<Node> takingLogs() {
        return byId.values().stream().filter(Node::takesLogs).toList();
    }

    List<Node> takingReplicas() {
        return byId.values().stream().filter(Node::takesReplicas).toList();
    }

    List<Node> soundBackups() {
        return byId.values().stream().filter(Node::isSoundBackup).toList();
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

    List<Node> get(int[] nodeIds) {
        return Arrays.stream(nodeIds).mapToObj(this::get).toList();
    }

    /** Throws {@link Refused} unless {@code run} is the one that registered last. */
    Node running(Run run) {
        Node node = byId.get(run.nodeId());
        if (node == null || !node.run().equals(run)) {
            throw new Refused(ErrorCode.NOT_REGISTERED, "This run of node " + run.nodeId() + " has not registered.");
        }
        return node;
    }

    void put(Node node) {
        byId.put(node.id(), node);
    }

    static int[] ids(List<Node> nodes) {
        return nodes.stream().mapToInt(Node::id).toArray();
    }

    static List<Node> up(List<Node> nodes) {
        return nodes.stream().filter(node -> !node.down).toList();
    }
}
