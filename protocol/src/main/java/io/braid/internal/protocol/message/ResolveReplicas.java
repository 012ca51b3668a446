package io.braid.internal.protocol.message;

/**
 * A backup asks what became of the segments of some of its replicas. Only this answer ever cuts or deletes a replica.
 */
public record ResolveReplicas(int nodeId, long[] segmentIds) implements Request<ResolveReplicas.Result> {
    /**
     * For each segment its sealed length, {@link VirtualSegment#OPEN}, or 0 when a committed decision dropped it, or
     * sealed it without this backup among its replicas. The answer is never stale. An id that the coordinator never
     * gave out counts as open.
     */
    public record Result(int[] lengths) {}
}
