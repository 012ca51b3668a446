package io.braid.internal.protocol.message;

import java.util.List;

/** Asks where the lanes of some streams are served. The node that takes it from a client sets {@code listener}. */
public record LookupStreams(List<String> names, String listener) implements Request<LookupStreams.Result> {
    public LookupStreams(List<String> names) {
        this(names, ListenerAddress.MAIN);
    }

    /**
     * Routes for the first {@code answered} names, which is at least one; ask again for the rest. An answered name that
     * has no route is not a stream. {@link WatchStreams} from {@code version} lists what changes after this answer.
     *
     * @param hidden the answered names on which the user has no permission, be they streams or not
     */
    public record Result(
            String clusterId,
            int answered,
            List<StreamRoute> streams,
            List<LogRoute> logs,
            List<NodeAddress> nodes,
            long version,
            List<String> hidden) {
        public Result(
                String clusterId,
                int answered,
                List<StreamRoute> streams,
                List<LogRoute> logs,
                List<NodeAddress> nodes,
                long version) {
            this(clusterId, answered, streams, logs, nodes, version, List.of());
        }
    }

    /**
     * Where a stream's lanes are.
     *
     * @param logIds the log that takes each lane's writes, by lane index
     * @param earlier the spans that lanes have left behind in other logs, by lane index and then by offset
     * @param epochShifts each lane's {@link ListLanes.Span#epochShift}, or empty when all are 0
     */
    public record StreamRoute(StreamEntry stream, int[] logIds, List<EarlierSpan> earlier, int[] epochShifts) {}

    /** The log that has a lane's offsets below {@code endOffset}, from the end of the span before. It may be empty. */
    public record EarlierSpan(int laneIndex, int logId, long endOffset) {}

    public record LogRoute(int logId, int brokerId, int epoch) {}
}
