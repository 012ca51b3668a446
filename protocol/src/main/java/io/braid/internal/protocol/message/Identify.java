package io.braid.internal.protocol.message;

/** Asks a node who it is. It answers this even while it is starting. */
public record Identify() implements Request<Identify.Result> {
    /** {@code clusterId} is empty while the node has not joined a cluster. */
    public record Result(String clusterId, int nodeId) {}
}
