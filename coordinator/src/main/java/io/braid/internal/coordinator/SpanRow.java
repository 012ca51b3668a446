package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.LaneHandover;
import io.braid.internal.protocol.wire.MalformedException;
import java.util.List;

/** The stored form of a {@link Span}. {@code arrival} has one or none. */
record SpanRow(
        long laneId,
        int logId,
        long firstOffset,
        long endOffset,
        int priorLosses,
        long firstVersion,
        long version,
        List<LaneHandover> arrival,
        int epochShift) {
    static SpanRow of(Span span) {
        return new SpanRow(
                span.laneId(),
                span.log.id,
                span.firstOffset,
                span.endOffset,
                span.priorLosses,
                span.firstVersion,
                span.version,
                span.arrival == null ? List.of() : List.of(span.arrival),
                span.epochShift);
    }

    Span toSpan(ClusterState state) {
        PlacedStream stream = requireNonNull(state.streams.find(LaneId.streamId(laneId)));
        if (LaneId.index(laneId) > 0 && stream.logOf(LaneId.index(laneId) - 1) == PlacedStream.NO_LOG) {
            throw new MalformedException("a span comes before the lanes below it");
        }
        Span span =
                new Span(stream, LaneId.index(laneId), state.logs.get(logId), firstOffset, priorLosses, firstVersion);
        span.version = version;
        span.epochShift = epochShift;
        span.endOffset = endOffset;
        span.arrival = arrival.isEmpty() ? null : arrival.get(0);
        return span;
    }
}
