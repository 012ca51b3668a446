package io.braid.internal.client.cluster;

import io.braid.client.StreamLane;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Where a stream's lanes were served when it was looked up.
 *
 * @param logs those that take the writes, by lane index
 * @param earlier the spans that lanes have left behind, by lane index and then by offset
 * @param version from which a {@link StreamWatch} tells of later changes
 */
public record Route(StreamEntry stream, List<Log> logs, Map<Integer, List<Span>> earlier, long version) {
    /** A virtual log, and the broker that owns it. */
    public record Log(int logId, NodeAddress broker) {}

    /** The log that has a lane's offsets below {@code endOffset}, from the end of the span before. */
    public record Span(Log log, long endOffset) {
        static final long OPEN = Long.MAX_VALUE;

        public boolean isOpen() {
            return endOffset == OPEN;
        }
    }

    /** The lanes of {@code stream}, by lane index. */
    public static List<StreamLane> lanesOf(StreamEntry stream) {
        int streamlets = stream.spec().streamlets();
        return IntStream.range(0, stream.spec().lanes())
                .mapToObj(index -> new StreamLane(stream.name(), index % streamlets, index / streamlets))
                .toList();
    }

    /** Null for a lane of another stream, such as an earlier one of this name, or for one that was added since. */
    public @Nullable StreamLane laneOf(long laneId) {
        int index = LaneId.index(laneId);
        int streamlets = stream.spec().streamlets();
        return LaneId.streamId(laneId) == stream.streamId() && index < logs.size()
                ? new StreamLane(stream.name(), index % streamlets, index / streamlets)
                : null;
    }

    public boolean has(StreamLane lane) {
        return lane.streamlet() < stream.spec().streamlets()
                && lane.lane() < stream.spec().activeGroups();
    }

    public long laneId(StreamLane lane) {
        return LaneId.of(stream.streamId(), indexOf(lane));
    }

    public Log log(StreamLane lane) {
        return logs.get(indexOf(lane));
    }

    /** The log to read {@code offset} from. */
    public Log log(StreamLane lane, long offset) {
        return span(lane, spanAt(lane, offset)).log();
    }

    /** The number of the span that has {@code offset}, counted from the oldest. */
    public int spanAt(StreamLane lane, long offset) {
        List<Span> spans = earlierOf(lane);
        int number = 0;
        while (number < spans.size() && spans.get(number).endOffset() <= offset) {
            number++;
        }
        return number;
    }

    public Span span(StreamLane lane, int number) {
        List<Span> spans = earlierOf(lane);
        return number < spans.size() ? spans.get(number) : new Span(log(lane), Span.OPEN);
    }

    /** Goes through the log of every span. */
    public void forEachLog(Consumer<Log> action) {
        logs.forEach(action);
        earlier.values().forEach(spans -> spans.forEach(span -> action.accept(span.log())));
    }

    /** This route after the moves of the logs in {@code moved}, by log id. */
    public Route after(Map<Integer, Log> moved) {
        if (earlier.isEmpty()
                && logs.size() == 1
                && !moved.containsKey(logs.get(0).logId())) {
            return this;
        }
        UnaryOperator<Log> present = log -> moved.getOrDefault(log.logId(), log);
        Map<Integer, List<Span>> spans = new HashMap<>();
        earlier.forEach((index, left) -> spans.put(
                index,
                left.stream()
                        .map(span -> new Span(present.apply(span.log()), span.endOffset()))
                        .toList()));
        return new Route(stream, logs.stream().map(present).toList(), Map.copyOf(spans), version);
    }

    public boolean hasSamePlaces(Route other) {
        return logs.equals(other.logs) && earlier.equals(other.earlier);
    }

    /** Whether {@code fresh} is a route of this very stream, and not of a later one of its name. */
    public boolean isSameStream(Route fresh) {
        return fresh.stream.streamId() == stream.streamId();
    }

    private List<Span> earlierOf(StreamLane lane) {
        return earlier.isEmpty() ? List.of() : earlier.getOrDefault(indexOf(lane), List.of());
    }

    private int indexOf(StreamLane lane) {
        StreamSpec spec = stream.spec();
        if (!has(lane)) {
            throw new IllegalArgumentException("The stream '" + stream.name() + "' has streamlets 0 to "
                    + (spec.streamlets() - 1) + " with lanes 0 to " + (spec.activeGroups() - 1)
                    + ", so there is no lane " + lane.lane() + " of streamlet " + lane.streamlet() + ".");
        }
        return lane.lane() * spec.streamlets() + lane.streamlet();
    }
}
