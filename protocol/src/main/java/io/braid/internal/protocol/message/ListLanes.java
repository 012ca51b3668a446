package io.braid.internal.protocol.message;

/**
 * Asks for the next page of changes to a log's lanes after {@code version}; 0 starts with all of them. Fails with
 * {@link ErrorCode#FENCED} unless {@code epoch} is the log's.
 */
public record ListLanes(int logId, int epoch, long version) implements Request<ListLanes.Result> {
    /**
     * The changes up to {@code version}. No lane is both added and removed; a removed one may never have been listed.
     *
     * @param maxRecordBytes the record limit of each added lane
     */
    public record Result(long version, boolean more, long[] added, int[] maxRecordBytes, long[] removed) {}
}
