package io.braid.internal.protocol.message;

import java.util.List;

/** Asks where the lanes of some streams are served. */
public record LookupStreams(List<String> names) implements Request<LookupStreams.Result> {
    /**
     * Routes for the first {@code answered} names, which is at least one; ask again for the rest. An answered name that
     * has no route is not a stream.
     */
    public record Result(
            String clusterId, int answered, List<StreamRoute> streams, List<LogRoute> logs, List<NodeAddress> nodes) {}

    /** {@code logIds} has the log of each lane, by lane index. */
    public record StreamRoute(StreamEntry stream, int[] logIds) {}

    public record LogRoute(int logId, int brokerId) {}
}
