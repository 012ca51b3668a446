package io.braid.internal.node.settings;

import io.braid.internal.protocol.runtime.Address;

/** A coordinator: clients and nodes reach it at {@code address}, and other coordinators at {@code raftAddress}. */
public record Voter(int nodeId, Address address, Address raftAddress) {
    /** How far above a node's port its Raft port is, unless stated. */
    public static final int RAFT_PORT_OFFSET = 100;
}
