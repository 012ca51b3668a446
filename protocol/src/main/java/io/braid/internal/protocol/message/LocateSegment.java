package io.braid.internal.protocol.message;

import java.util.List;

/** Asks where a segment's replicas are now, since repair moves them. */
public record LocateSegment(long segmentId) implements Request<LocateSegment.Result> {
    /** {@code replicas} is empty for a segment that has been dropped. */
    public record Result(int[] replicas, List<NodeAddress> nodes) {}
}
