package io.braid.internal.protocol.message;

import java.util.List;

/** Asks for the changes to users after {@code version}, and waits for up to {@code waitMillis} for some. */
public record WatchAccounts(int nodeId, long version, int waitMillis) implements Request<WatchAccounts.Result> {
    /** The version of a node that knows nothing yet. */
    public static final long NONE = -1;

    /** {@code whole} says that there are no users but these. */
    public record Result(long version, boolean whole, List<Account> accounts) {}
}
