package io.braid.internal.coordinator;

import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.LaneHandover;
import io.braid.internal.protocol.message.ListLanes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One log's part of a lane that has moved, or was added to its stream later. A log has one of a lane at most. */
final class Span implements LaneChanges.Change {
    final PlacedStream stream;
    final int index;
    final Log log;
    final long firstOffset;
    final int priorLosses;

    /** That at which it began. */
    final long firstVersion;

    long endOffset = ListLanes.Span.OPEN;

    /** See {@link ListLanes.Span#epochShift}. */
    int epochShift;

    /** That of its latest change. */
    long version;

    @Nullable
    Span earlier;

    /** What the log before has handed over, until a checkpoint of this one has seen it. */
    @Nullable
    LaneHandover arrival;

    Span(PlacedStream stream, int index, Log log, long firstOffset, int priorLosses, long firstVersion) {
        this.stream = stream;
        this.index = index;
        this.log = log;
        this.firstOffset = firstOffset;
        this.priorLosses = priorLosses;
        this.firstVersion = firstVersion;
        this.version = firstVersion;
    }

    long laneId() {
        return LaneId.of(stream.id, index);
    }

    boolean hasEnded() {
        return endOffset != ListLanes.Span.OPEN;
    }

    /** The lane's spans up to this one, by offset. */
    List<Span> withEarlier() {
        List<Span> spans = earlier == null ? new ArrayList<>() : earlier.withEarlier();
        spans.add(this);
        return spans;
    }

    ListLanes.Span listing() {
        int[] earlierLogIds = earlier == null
                ? new int[0]
                : earlier.withEarlier().stream().mapToInt(span -> span.log.id).toArray();
        return new ListLanes.Span(laneId(), firstOffset, endOffset, earlierLogIds, priorLosses, epochShift);
    }
}
