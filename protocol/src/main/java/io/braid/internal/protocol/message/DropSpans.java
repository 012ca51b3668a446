package io.braid.internal.protocol.message;

/**
 * Removes spans that nobody is to read again from the logs that have them. It is safe to repeat, and passes over what
 * does not apply. Fails with {@link ErrorCode#FENCED} unless {@code epoch} is the log's.
 *
 * @param before lanes whose spans before the one in this log go
 * @param through lanes whose span in this log, which has ended, goes too
 * @param lanesVersion how far the broker has followed {@link ListLanes}. A span that this log got later is passed over,
 *     so that a late copy cannot take the history of a lane that has left and returned.
 */
public record DropSpans(int logId, int epoch, long[] before, long[] through, long lanesVersion)
        implements Request<DropSpans.Result> {
    /** {@link ListLanes} up to {@code lanesVersion} shows the outcome. */
    public record Result(long lanesVersion) {}
}
