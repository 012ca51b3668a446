package io.braid.internal.client.member;

import io.braid.client.Isolation;
import io.braid.client.Start;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.PositionSearch;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.client.cluster.StoredOffsets;
import io.braid.internal.client.consumer.NamePatterns;
import io.braid.internal.protocol.message.StreamEntry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** The streams that a member wants, and where it would start in them. */
public record Interest(Set<String> names, NamePatterns patterns, Start start, Isolation isolation) {
    boolean covers(String stream) {
        return names.contains(stream) || patterns.match(stream);
    }

    /** Hands over the streams that the patterns match, and yields the version from which to watch for more. */
    CompletableFuture<Long> listMatches(Cluster cluster, Duration timeout, Consumer<StreamEntry> onMatch) {
        if (patterns.isEmpty()) {
            return CompletableFuture.completedFuture(0L);
        }
        List<Long> versions = new ArrayList<>();
        return cluster.list(patterns.prefix(), "", Integer.MAX_VALUE, timeout, page -> {
                    versions.add(page.version());
                    page.streams().stream()
                            .filter(stream -> patterns.match(stream.name()))
                            .forEach(onMatch);
                })
                .thenApply(listed -> versions.get(0));
    }

    /**
     * Checks that the named streams exist, and stores the start of the lanes that are new to the consumer group. It is
     * stored at once, or each later owner of a quiet lane would find a later one, and pass over what lies between.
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
                .thenCompose(version -> cluster.existingRoutes(List.copyOf(all), timeout))
                .thenCompose(routes -> new PositionSearch(cluster, routes::get, name -> true, isolation, timeout)
                        .find(
                                routes.values().stream()
                                        .flatMap(route -> Route.lanesOf(route.stream()).stream())
                                        .toList(),
                                start,
                                false)
                        .thenCompose(positions -> offsets.setFirst(positions, routes)));
    }
}
