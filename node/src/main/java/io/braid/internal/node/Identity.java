package io.braid.internal.node;

/**
 * Whose data a folder holds.
 *
 * @param directoryId random, so that the coordinator notices a node that comes back with another folder
 * @param clusterId empty until the node has learnt it
 * @param voters the Raft group that this node's Raft log belongs to; empty until it has started to vote
 */
public record Identity(int nodeId, String directoryId, String clusterId, String voters) {
    boolean hasVoted() {
        return !voters.isEmpty();
    }

    Identity inCluster(String id) {
        return new Identity(nodeId, directoryId, id, voters);
    }

    Identity votingWith(String group) {
        return new Identity(nodeId, directoryId, clusterId, group);
    }
}
