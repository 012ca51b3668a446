package io.braid.internal.client.cluster;

import io.braid.client.StreamLane;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Where a stream's lanes were served when it was looked up.
 *
 * @param logs by lane index
 */
public record Route(StreamEntry stream, List<Log> logs) {
    /** A virtual log, and the broker that owns it. */
    public record Log(int logId, NodeAddress broker) {}

    /** The lanes of {@code stream}, by lane index. */
    public static List<StreamLane> lanesOf(StreamEntry stream) {
        int streamlets = stream.spec().streamlets();
        return IntStream.range(0, stream.spec().lanes())
                .mapToObj(index -> new StreamLane(stream.name(), index % streamlets, index / streamlets))
                .toList();
    }

    public long laneId(StreamLane lane) {
        return LaneId.of(stream.streamId(), indexOf(lane));
    }

    public Log log(StreamLane lane) {
        return logs.get(indexOf(lane));
    }

    /** This route after the moves of the logs in {@code moved}, by log id. */
    public Route after(Map<Integer, Log> moved) {
        return new Route(
                stream,
                logs.stream().map(log -> moved.getOrDefault(log.logId(), log)).toList());
    }

    /** Whether {@code fresh} is a route of this very stream, and not of a later one of its name. */
    public boolean isSameStream(Route fresh) {
        return fresh.stream.streamId() == stream.streamId();
    }

    private int indexOf(StreamLane lane) {
        StreamSpec spec = stream.spec();
        if (lane.streamlet() >= spec.streamlets() || lane.lane() >= spec.activeGroups()) {
            throw new IllegalArgumentException("The stream '" + stream.name() + "' has streamlets 0 to "
                    + (spec.streamlets() - 1) + " with lanes 0 to " + (spec.activeGroups() - 1)
                    + ", so there is no lane " + lane.lane() + " of streamlet " + lane.streamlet() + ".");
        }
        return lane.lane() * spec.streamlets() + lane.streamlet();
    }
}
