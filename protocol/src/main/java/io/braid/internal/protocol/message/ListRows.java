package io.braid.internal.protocol.message;

/**
 * Reads a page of a replica's index, open or sealed, as a payload of {@link io.braid.internal.protocol.entry.Rows rows}
 * in order of lane and position. Every replica gives the same. Fails with {@link ErrorCode#DAMAGED} when the replica is
 * missing or shorter than {@code limit}.
 *
 * @param limit the segment's sealed or durable length; nothing past it counts
 * @param from how many rows to pass over
 */
public record ListRows(int logId, long segmentId, int limit, int from) implements Request<ListRows.Result> {
    public static final int PAGE_ROWS = 8192;

    public record Result(boolean more) {}
}
