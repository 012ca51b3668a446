package io.braid.internal.protocol.message;

/**
 * Reads one lane's verified chunks or pointers from a replica, as the response's payload. They start with the first
 * that ends after {@code offset} and has at least the highest timestamp {@code timestamp} and the group {@code group}.
 * They take no more than {@code maxBytes} unless the first is larger. Fails with {@link ErrorCode#DAMAGED} when the
 * replica is shorter than {@code limit} or that first one is not intact.
 *
 * @param limit the segment's sealed or durable length; nothing past it counts
 */
public record ReadLane(
        int logId, long segmentId, int limit, long laneId, long offset, long timestamp, int group, int maxBytes)
        implements Request<ReadLane.Result> {
    /** {@code skipped} counts the lane's entries in this segment that come before those asked for. */
    public record Result(int skipped) {}
}
