package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Asks for the next page of the decisions after {@code version} that a log has not confirmed, and waits for up to
 * {@code waitMillis} while there are none. The answer may be a moment old, but not older than the epoch.
 */
public record WatchDecisions(int logId, int epoch, long version, int waitMillis)
        implements Request<WatchDecisions.Result> {
    /** {@code more} says that the log has later decisions, or is enlisted in an undecided transaction. */
    public record Result(List<Decision> decisions, long version, boolean more) {}
}
