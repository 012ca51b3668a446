package io.braid.internal.client.consumer;

import static java.util.Objects.requireNonNull;

import io.braid.client.LaneRange;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.message.StreamEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** What a consumer is to read. It makes the first lanes, and is then let go, as it may name a million streams. */
record Subscription(Set<String> streams, NamePatterns patterns, Set<StreamLane> lanes, List<LaneRange> ranges) {
    Subscription {
        Set<StreamLane> taken = new HashSet<>(lanes);
        for (LaneRange range : ranges) {
            String stream = range.lane().stream();
            if (!taken.add(range.lane()) || streams.contains(stream) || patterns.match(stream)) {
                throw new IllegalArgumentException("A consumer reads a lane once, but " + range.lane()
                        + " is chosen both as a range and again. Use a consumer for each range of a lane.");
            }
        }
    }

    boolean isEmpty() {
        return streams.isEmpty() && patterns.isEmpty() && lanes.isEmpty() && ranges.isEmpty();
    }

    /** Adds the lanes to {@code table}, and yields the version from which to watch for more matching streams. */
    CompletableFuture<Long> resolve(Cluster cluster, Duration timeout, LaneTable table, List<Cursor> cursors) {
        List<String> named = Stream.of(
                        streams.stream(),
                        lanes.stream().map(StreamLane::stream),
                        ranges.stream().map(range -> range.lane().stream()))
                .flatMap(names -> names)
                .distinct()
                .toList();
        return cluster.routes(named, timeout).thenCompose(routes -> {
            routes.forEach((name, route) -> {
                ReadStream stream = table.add(route, streams.contains(name) || patterns.match(name), false);
                if (stream.whole) {
                    addAll(table, stream, cursors);
                }
            });
            for (StreamLane lane : lanes) {
                ReadStream stream = requireNonNull(table.stream(lane.stream()));
                if (table.lane(stream.route.laneId(lane)) == null) {
                    cursors.add(table.add(stream, lane).cursor);
                }
            }
            ranges.forEach(range ->
                    cursors.add(table.add(requireNonNull(table.stream(range.lane().stream())), range).cursor));
            return patterns.isEmpty()
                    ? CompletableFuture.completedFuture(0L)
                    : addMatches(cluster, timeout, table, cursors);
        });
    }

    private CompletableFuture<Long> addMatches(
            Cluster cluster, Duration timeout, LaneTable table, List<Cursor> cursors) {
        List<String> names = new ArrayList<>();
        List<Long> versions = new ArrayList<>();
        return cluster.list(patterns.prefix(), "", Integer.MAX_VALUE, timeout, page -> {
                    versions.add(page.version());
                    page.streams().stream()
                            .map(StreamEntry::name)
                            .filter(name -> table.stream(name) == null && patterns.match(name))
                            .forEach(names::add);
                })
                .thenCompose(listed -> cluster.existingRoutes(names, timeout))
                .thenApply(routes -> {
                    routes.values().forEach(route -> addAll(table, table.add(route, true, true), cursors));
                    return versions.get(0);
                });
    }

    private static void addAll(LaneTable table, ReadStream stream, List<Cursor> cursors) {
        Route.lanesOf(stream.route.stream()).forEach(lane -> cursors.add(table.add(stream, lane).cursor));
    }
}
