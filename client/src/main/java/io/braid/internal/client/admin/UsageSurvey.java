package io.braid.internal.client.admin;

import io.braid.client.Position;
import io.braid.client.StreamLane;
import io.braid.client.StreamUsage;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.LaneWalk;
import io.braid.internal.client.cluster.LaneWalk.Step;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.message.DescribeLanes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Adds up what every span of some streams holds. */
final class UsageSurvey implements DescribeQuestion {
    private static final long NO_START = -1;

    private final List<StreamLane> lanes = new ArrayList<>();
    private final long[] starts;
    private final long[] ends;
    private final long[] bytes;
    private final long[] lastWriteMillis;
    private final Set<String> deleted = new HashSet<>();

    private UsageSurvey(Collection<Route> routes) {
        routes.forEach(route -> lanes.addAll(Route.lanesOf(route.stream())));
        starts = new long[lanes.size()];
        ends = new long[lanes.size()];
        bytes = new long[lanes.size()];
        lastWriteMillis = new long[lanes.size()];
    }

    static CompletableFuture<Map<String, StreamUsage>> run(
            Cluster cluster, Map<String, Route> routes, Duration timeout) {
        UsageSurvey survey = new UsageSurvey(routes.values());
        return LaneWalk.run(cluster, routes::get, false, survey.lanes, survey, timeout)
                .thenApply(done -> survey.byStream(routes.values()));
    }

    @Override
    public long begin(int index) {
        starts[index] = NO_START;
        bytes[index] = 0;
        return 0;
    }

    @Override
    public Step take(DescribeLanes.Result response, int item, int index, Route.Span span) {
        long start = response.startOffsets()[item];
        long end = response.endOffsets()[item];
        if (end > span.endOffset()) {
            // The span is gone, and the lane has come back to its log.
            return Step.AGAIN;
        }
        boolean last = span.isOpen() && response.states()[item] != DescribeLanes.MOVED;
        if (starts[index] == NO_START && (start < end || last)) {
            starts[index] = start;
        }
        ends[index] = end;
        bytes[index] += response.storedBytes()[item];
        lastWriteMillis[index] = Math.max(lastWriteMillis[index], response.lastWriteMillis()[item]);
        return last ? Step.DONE : Step.NEXT_SPAN;
    }

    @Override
    public boolean skip(int index) {
        deleted.add(lanes.get(index).stream());
        return true;
    }

    private Map<String, StreamUsage> byStream(Collection<Route> routes) {
        Map<String, StreamUsage> usage = new LinkedHashMap<>();
        int from = 0;
        for (Route route : routes) {
            int to = from + route.logs().size();
            if (!deleted.contains(route.stream().name())) {
                long millis = Arrays.stream(lastWriteMillis, from, to).max().orElse(0);
                usage.put(
                        route.stream().name(),
                        new Usage(
                                Arrays.stream(bytes, from, to).sum(),
                                millis == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(millis)),
                                positions(starts, from, to),
                                positions(ends, from, to)));
            }
            from = to;
        }
        return Collections.unmodifiableMap(usage);
    }

    private List<Position> positions(long[] offsets, int from, int to) {
        return IntStream.range(from, to)
                .mapToObj(i -> lanes.get(i).at(offsets[i]))
                .toList();
    }

    private record Usage(
            long storedBytes, Optional<Instant> lastWrite, List<Position> startPositions, List<Position> endPositions)
            implements StreamUsage {}
}
