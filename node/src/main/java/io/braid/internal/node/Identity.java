package io.braid.internal.node;

/**
 * Whose data a folder holds.
 *
 * @param directoryId random, so that the coordinator notices a node that comes back with another folder
 * @param clusterId empty until the node has learnt it
 * @param voters the node ids of the Raft group that this node votes in; empty until it has started to vote, and
 *     {@link #REJOINING} from when it finds its Raft log lost until the group has taken it in again
 */
public record Identity(int nodeId, String directoryId, String clusterId, String voters) {
    private static final String REJOINING = "rejoining";

    /** True of a voter that is rejoining too, so that no other wiped voter takes the cluster for a new one. */
    boolean hasVoted() {
        return !voters.isEmpty();
    }

    boolean isRejoining() {
        return voters.equals(REJOINING);
    }

    Identity inCluster(String id) {
        return new Identity(nodeId, directoryId, id, voters);
    }

    Identity votingWith(String group) {
        return new Identity(nodeId, directoryId, clusterId, group);
    }

    Identity rejoining() {
        return votingWith(REJOINING);
    }
}
