package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ListenerAddress;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The registered nodes, in order of id. */
final class Nodes {
    static final int MAX_NODES = 1000;

    private final NavigableMap<Integer, Node> byId = new TreeMap<>();

    /** The latest {@link #MAX_NODES} that were removed, the oldest first. */
    private final List<Node> removed = new ArrayList<>();

    Collection<Node> all() {
        return byId.values();
    }

    List<Node> withRole(Role role) {
        return byId.values().stream().filter(node -> node.has(role)).toList();
    }

    /** Those with the role that are not draining, whether up or down. */
    List<Node> staying(Role role) {
        return byId.values().stream()
                .filter(node -> node.has(role) && !node.draining)
                .toList();
    }

    List<Node> removed() {
        return removed;
    }

    /** Whether the id was removed, and has not been used again. */
    boolean wasRemoved(int nodeId) {
        return !contains(nodeId) && lastRemoved(nodeId) != null;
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
        return addresses(ListenerAddress.MAIN);
    }

    List<NodeAddress> addresses(String listener) {
        return byId.values().stream()
                .map(node -> new NodeAddress(node.id(), node.registration.address(listener)))
                .toList();
    }

    boolean contains(int nodeId) {
        return byId.containsKey(nodeId);
    }

    /** Every id in the state or in a command has one, though in a command it may be a {@link Node#removed} one. */
    Node get(int nodeId) {
        Node node = byId.get(nodeId);
        return node != null ? node : requireNonNull(lastRemoved(nodeId));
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
        if (node.removed) {
            removed.add(node);
        } else {
            byId.put(node.id(), node);
        }
    }

    void remove(Node node) {
        byId.remove(node.id());
        node.removed = true;
        node.down = true;
        if (removed.size() == MAX_NODES) {
            removed.remove(0);
        }
        put(node);
    }

    private @Nullable Node lastRemoved(int nodeId) {
        return removed.stream()
                .filter(node -> node.id() == nodeId)
                .reduce((earlier, later) -> later)
                .orElse(null);
    }

    static int[] ids(List<Node> nodes) {
        return nodes.stream().mapToInt(Node::id).toArray();
    }

    static List<Node> up(List<Node> nodes) {
        return nodes.stream().filter(node -> !node.down).toList();
    }
}
