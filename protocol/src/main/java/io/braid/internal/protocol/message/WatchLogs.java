package io.braid.internal.protocol.message;

import java.util.List;

/** Asks which logs a broker owns, waiting for up to {@code waitMillis} while the answer still has {@code version}. */
public record WatchLogs(int nodeId, long incarnation, long version, int waitMillis)
        implements Request<WatchLogs.Result> {
    /** {@code version} is above 0, and rises whenever anything else in the result changes. */
    public record Result(long version, List<Assignment> logs, List<NodeAddress> nodes) {}

    /** {@code lanesVersion} is that of the log's latest change of lanes: see {@link ListLanes}. */
    public record Assignment(int logId, int epoch, Durability durability, long lanesVersion) {}
}
