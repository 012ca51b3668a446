package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Role;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A registered node, and what has been placed on it. */
final class Node {
    static final int MAX_LOGS = 1024;
    static final String TOO_MANY_LOGS = "That needs more than the " + MAX_LOGS
            + " virtual logs that a broker may have. Ask for fewer, delete streams with"
            + " their own, or add brokers.";

    final NavigableMap<Integer, Log> logs = new TreeMap<>();
    final Map<Slot, Log> sharedLogs = new HashMap<>();
    Register registration;

    /** The version of this node's answer to {@link io.braid.internal.protocol.message.WatchLogs}. */
    long watchVersion;

    long replicas;
    int openReplicas;

    Node(Register registration, long watchVersion) {
        this.registration = registration;
        this.watchVersion = watchVersion;
    }

    int id() {
        return registration.nodeId();
    }

    boolean has(Role role) {
        return registration.roles().contains(role);
    }

    NodeAddress address() {
        return new NodeAddress(id(), registration.address());
    }
}
