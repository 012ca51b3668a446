package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.LaneHandover;
import io.braid.internal.protocol.message.ListLanes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * One log's lanes in order of their latest change, and the removals that no checkpoint has seen. The lanes of a stream
 * that have no span are one change together, and each span is one.
 */
final class LaneChanges {
    /** A page ends with the change that takes it to this many lanes, or to producer state of a like size. */
    private static final int PAGE_LANES = 50_000;

    private final int logId;
    private final NavigableMap<Long, Change> byVersion = new TreeMap<>();
    private final Deque<Removal> removals = new ArrayDeque<>();

    /** The lanes of those removals that may return. */
    private final Set<Long> removing = new HashSet<>();

    /** The spans that still have their arrival, by version. */
    private final NavigableMap<Long, Span> arriving = new TreeMap<>();

    /** That of the latest change. */
    long version;

    /** How many lanes' writes the log takes. That leaves out those that have moved on, and those that are sealed. */
    int count;

    boolean everRemoved;

    sealed interface Change permits PlacedStream, Span, Removal {}

    /** {@code mayReturn} says that the lanes go on in other logs. */
    record Removal(int logId, long version, long[] laneIds, boolean mayReturn) implements Change {}

    LaneChanges(int logId) {
        this.logId = logId;
    }

    void list(PlacedStream stream) {
        put(stream.version, stream);
    }

    void unlist(PlacedStream stream) {
        byVersion.remove(stream.version);
    }

    void list(Span span) {
        put(span.version, span);
        if (span.arrival != null) {
            arriving.put(span.version, span);
        }
    }

    void unlist(Span span) {
        byVersion.remove(span.version);
        arriving.remove(span.version);
    }

    void remember(Removal removal) {
        put(removal.version(), removal);
        removals.add(removal);
        everRemoved = true;
        if (removal.mayReturn()) {
            Arrays.stream(removal.laneIds()).forEach(removing::add);
        }
    }

    /** The names of the streams that have a lane in the log, once each. */
    List<String> streamNames() {
        return byVersion.values().stream()
                .filter(change -> !(change instanceof Removal))
                .map(change -> change instanceof Span span ? span.stream.name : ((PlacedStream) change).name)
                .distinct()
                .toList();
    }

    Collection<Removal> removals() {
        return removals;
    }

    /** Whether the log has had a span of the lane, and no checkpoint has seen it go. */
    boolean isRemoving(long laneId) {
        return removing.contains(laneId);
    }

    /** Forgets the removals and arrivals that a checkpoint has seen. */
    void forgetUpTo(long seenVersion) {
        while (!removals.isEmpty() && removals.getFirst().version() <= seenVersion) {
            Removal removal = removals.removeFirst();
            byVersion.remove(removal.version());
            Arrays.stream(removal.laneIds()).forEach(removing::remove);
        }
        // A span's latest version counts, since an owner amid its pages can pass the first without seeing the span.
        Map<Long, Span> seen = arriving.headMap(seenVersion, true);
        seen.values().forEach(span -> span.arrival = null);
        seen.clear();
    }

    ListLanes.Result pageAfter(long knownVersion) {
        Page page = new Page();
        Iterator<Map.Entry<Long, Change>> changes =
                byVersion.tailMap(knownVersion, false).entrySet().iterator();
        long reached = knownVersion;
        while (page.weight < PAGE_LANES && changes.hasNext()) {
            Map.Entry<Long, Change> change = changes.next();
            reached = change.getKey();
            page.add(change.getValue());
        }
        return page.toResult(changes.hasNext() ? reached : version, changes.hasNext());
    }

    private void put(Long changeVersion, Change change) {
        byVersion.put(changeVersion, change);
        version = Math.max(version, changeVersion);
    }

    private final class Page {
        final LongStream.Builder removed = LongStream.builder();
        final Map<ListLanes.Terms, LongStream.Builder> listed = new LinkedHashMap<>();
        final List<ListLanes.Span> spans = new ArrayList<>();
        final List<LaneHandover> arrivals = new ArrayList<>();
        int weight;

        void add(Change change) {
            if (change instanceof PlacedStream stream) {
                add(stream, stream.plainLanesIn(logId));
            } else if (change instanceof Span span) {
                add(span.stream, new long[] {span.laneId()});
                spans.add(span.listing());
                if (span.arrival != null) {
                    arrivals.add(span.arrival);
                    span.arrival.producers().forEach(row -> weight += 1 + row.runs().length / 4);
                }
            } else if (change instanceof Removal removal) {
                Arrays.stream(removal.laneIds()).forEach(removed);
                weight += removal.laneIds().length;
            }
        }

        ListLanes.Result toResult(long reached, boolean more) {
            List<ListLanes.Listed> byTerms = new ArrayList<>();
            listed.forEach((terms, laneIds) ->
                    byTerms.add(new ListLanes.Listed(terms, laneIds.build().toArray())));
            return new ListLanes.Result(
                    reached, more, removed.build().toArray(), byTerms, spans, arrivals, everRemoved);
        }

        private void add(PlacedStream stream, long[] laneIds) {
            weight += Math.max(1, laneIds.length);
            if (laneIds.length > 0) {
                Arrays.stream(laneIds).forEach(listed.computeIfAbsent(stream.terms(), terms -> LongStream.builder()));
            }
        }
    }
}
