package io.braid.internal.client.member;

import io.braid.client.Isolation;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.PositionSearch;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.client.cluster.StoredOffsets;
import io.braid.internal.client.consumer.NamePatterns;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.DescribeConsumerGroup.LaneRow;
import io.braid.internal.protocol.message.StreamEntry;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** The streams that a member wants, and where it would start in them. */
public record Interest(Set<String> names, NamePatterns patterns, Start start, Isolation isolation) {
    boolean covers(String stream) {
        return names.contains(stream) || patterns.match(stream);
    }

    /** What the name of every such stream starts with. */
    String prefix() {
        return patterns.prefixWith(names);
    }

    /** Hands over the streams that the patterns match. */
    CompletableFuture<Void> listMatches(Cluster cluster, Duration timeout, Consumer<StreamEntry> onMatch) {
        if (patterns.isEmpty()) {
            return CompletableFuture.completedFuture(null);
        }
        return cluster.list(
                patterns.prefix(),
                "",
                Integer.MAX_VALUE,
                timeout,
                page -> page.streams().stream()
                        .filter(stream -> patterns.match(stream.name()))
                        .forEach(onMatch));
    }

    /**
     * Checks that the named streams exist, and stores the start of what is new to the consumer group. It is stored at
     * once, or each later owner of a quiet lane would find a later one, and pass over what lies between.
     */
    CompletableFuture<?> prepare(StoredOffsets offsets) {
        Cluster cluster = offsets.cluster();
        Duration timeout = offsets.timeout();
        CompletableFuture<?> checked = cluster.routes(List.copyOf(names), timeout);
        if (start.equals(Start.earliest())) {
            return checked;
        }
        Set<String> all = new LinkedHashSet<>(names);
        return checked.thenCompose(done -> listMatches(cluster, timeout, stream -> all.add(stream.name())))
                .thenCompose(done -> cluster.existingRoutes(List.copyOf(all), timeout))
                .thenCompose(routes -> offsets.read()
                        .thenCompose(
                                stored -> new PositionSearch(cluster, routes::get, name -> true, isolation, timeout)
                                        .find(newLanes(routes.values(), stored.lanes()), start, false))
                        .thenCompose(positions -> offsets.setFirst(positions, routes)));
    }

    /**
     * The lanes of the names and patterns that the consumer group has not begun with. Elsewhere, a lane without a
     * position came later or has not been read yet, and a start would pass over its records.
     */
    private List<StreamLane> newLanes(Collection<Route> routes, List<LaneRow> stored) {
        Set<Long> begun =
                stored.stream().map(row -> LaneId.streamId(row.laneId())).collect(Collectors.toSet());
        boolean patternsBegun = stored.stream().anyMatch(row -> patterns.match(row.stream()));
        return routes.stream()
                .map(Route::stream)
                .filter(stream ->
                        !begun.contains(stream.streamId()) && !(patternsBegun && patterns.match(stream.name())))
                .flatMap(stream -> Route.lanesOf(stream).stream())
                .toList();
    }
}
