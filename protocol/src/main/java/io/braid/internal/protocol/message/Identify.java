package io.braid.internal.protocol.message;

/** Asks a node who it is. It answers this even while it is starting. */
public record Identify() implements Request<Identify.Result> {
    /**
     * Who a node is.
     *
     * @param clusterId empty while the node has not joined a cluster
     * @param hasVoted whether the node has ever run as one of that cluster's coordinators
     */
    public record Result(String clusterId, int nodeId, boolean hasVoted) {}
}
