package io.braid.internal.coordinator;

import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A stream and where its lanes are. A lane that lies where the stream's creation put it has no {@link Span}. */
final class PlacedStream implements LaneChanges.Change {
    static final int NO_LOG = 0;

    final String name;
    final long id;

    /** Where the stream's creation put each lane, by lane index. */
    final int[] firstLogIds;

    StreamSpec spec;
    boolean sealed;
    boolean altered;

    /** See {@link ListLanes.Terms#lastElderProducerId}. */
    long lastElderProducerId;

    /** That of its creation or latest alteration. It is boxed once, for all the maps that have it as their key. */
    Long version;

    /** By lane index. Most streams have none. */
    private @Nullable Span @Nullable [] lastSpans;

    PlacedStream(String name, long id, StreamSpec spec, long version, int[] firstLogIds) {
        this.name = name;
        this.id = id;
        this.spec = spec;
        this.version = version;
        this.firstLogIds = firstLogIds;
    }

    StreamEntry entry() {
        return new StreamEntry(name, id, spec, sealed);
    }

    ListLanes.Terms terms() {
        return new ListLanes.Terms(
                spec.maxRecordBytes(),
                spec.retentionMillis(),
                spec.laneRetentionBytes(),
                sealed,
                spec.traits().appendTime(),
                spec.traits().compacted(),
                lastElderProducerId);
    }

    /** The log in which a lane goes on, or {@link #NO_LOG} when there is no such lane. */
    int logOf(int index) {
        Span last = lastSpan(index);
        if (last != null) {
            return last.log.id;
        }
        return index < firstLogIds.length ? firstLogIds[index] : NO_LOG;
    }

    int[] logIds() {
        return lastSpans == null
                ? firstLogIds
                : IntStream.range(0, spec.lanes()).map(this::logOf).toArray();
    }

    /** By lane index, or empty when no lane has a span. */
    int[] epochShifts() {
        return lastSpans == null
                ? new int[0]
                : Arrays.stream(lastSpans)
                        .mapToInt(span -> span == null ? 0 : span.epochShift)
                        .toArray();
    }

    @Nullable
    Span lastSpan(int index) {
        return lastSpans == null || index >= lastSpans.length ? null : lastSpans[index];
    }

    void append(Span span) {
        if (lastSpans == null) {
            lastSpans = new Span[firstLogIds.length];
        }
        if (span.index >= lastSpans.length) {
            // Added lanes come in order. The array follows them, and not the number that a stored spec states.
            lastSpans = Arrays.copyOf(lastSpans, Math.min(spec.lanes(), 2 * span.index + 1));
        }
        span.earlier = lastSpans[span.index];
        lastSpans[span.index] = span;
    }

    /** A lane's spans, by offset. */
    List<Span> spansOf(int index) {
        Span last = lastSpan(index);
        return last == null ? List.of() : last.withEarlier();
    }

    /** By lane index, and then by offset. */
    List<Span> spans() {
        if (lastSpans == null) {
            return List.of();
        }
        return IntStream.range(0, lastSpans.length)
                .mapToObj(this::spansOf)
                .flatMap(List::stream)
                .toList();
    }

    /** Its lanes in the log that have no span. */
    long[] plainLanesIn(int logId) {
        return IntStream.range(0, firstLogIds.length)
                .filter(index -> firstLogIds[index] == logId && lastSpan(index) == null)
                .mapToLong(index -> LaneId.of(id, index))
                .toArray();
    }
}
