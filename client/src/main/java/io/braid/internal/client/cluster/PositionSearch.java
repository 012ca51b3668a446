package io.braid.internal.client.cluster;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.FindOffsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns a {@link Start} into a position for each of some lanes, with one request per log. */
public final class PositionSearch {
    private static final long LOOKUP_WAIT_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private final Cluster cluster;
    private final List<StreamLane> lanes;
    private final Start start;
    private final Map<String, Route> routes = new LinkedHashMap<>();
    private boolean tried;
    private boolean lookingUp;
    private @Nullable BraidException deletion;

    private PositionSearch(Cluster cluster, List<StreamLane> lanes, Start start) {
        this.cluster = cluster;
        this.lanes = lanes;
        this.start = start;
    }

    /** The positions come in the order of {@code lanes}, whose streams must all be in {@code routes}. */
    public static CompletableFuture<List<Position>> find(
            Cluster cluster, Map<String, Route> routes, List<StreamLane> lanes, Start start, Duration timeout) {
        if (start.kind() == Start.Kind.OFFSET && lanes.size() > 1) {
            throw new IllegalArgumentException("An offset is a place in one lane, but there are " + lanes.size()
                    + " here. Choose a streamlet and a lane.");
        }
        PositionSearch search = new PositionSearch(cluster, lanes, start);
        lanes.forEach(lane -> search.routes.put(lane.stream(), requireNonNull(routes.get(lane.stream()))));
        return Retry.within(cluster.io().loop(), timeout, search::attempt)
                .thenApply(offsets -> IntStream.range(0, offsets.length)
                        .mapToObj(i -> lanes.get(i).at(offsets[i]))
                        .toList());
    }

    private CompletableFuture<long[]> attempt() {
        if (!tried) {
            tried = true;
            return offsets();
        }
        return refreshRoutes()
                .thenCompose(done -> deletion == null ? offsets() : CompletableFuture.failedFuture(deletion));
    }

    /** Brokers serve without a coordinator, so a lookup that fails or is slow leaves the known routes in use. */
    private CompletableFuture<?> refreshRoutes() {
        CompletableFuture<?> done = new CompletableFuture<>();
        cluster.io().loop().schedule(LOOKUP_WAIT_NANOS, () -> done.complete(null));
        if (!lookingUp) {
            lookingUp = true;
            cluster.lookUp(List.copyOf(routes.keySet()))
                    .thenAccept(this::follow)
                    .whenComplete((none, thrown) -> {
                        lookingUp = false;
                        done.complete(null);
                    });
        }
        return done;
    }

    private void follow(Map<String, Route> found) {
        routes.replaceAll((name, known) -> {
            Route fresh = found.get(name);
            if (fresh != null && known.isSameStream(fresh)) {
                return fresh;
            }
            deletion = Errors.deletedStream(name);
            return known;
        });
    }

    private CompletableFuture<long[]> offsets() {
        return switch (start.kind()) {
            case EARLIEST -> offsetsAt(FindOffsets.EARLIEST);
            case LATEST -> offsetsAt(FindOffsets.LATEST);
            case TIME -> offsetsAt(start.value());
            case OFFSET ->
                CompletableFuture.completedFuture(
                        lanes.stream().mapToLong(lane -> start.value()).toArray());
            case LAST ->
                offsetsAt(FindOffsets.EARLIEST).thenCombine(offsetsAt(FindOffsets.LATEST), (first, end) -> {
                    Arrays.setAll(first, i -> Math.max(first[i], end[i] - start.value()));
                    return first;
                });
        };
    }

    private CompletableFuture<long[]> offsetsAt(long timestamp) {
        Map<Route.Log, List<Integer>> byLog = new LinkedHashMap<>();
        for (int i = 0; i < lanes.size(); i++) {
            byLog.computeIfAbsent(routeOf(i).log(lanes.get(i)), log -> new ArrayList<>())
                    .add(i);
        }
        long[] offsets = new long[lanes.size()];
        List<CompletableFuture<?>> answers = new ArrayList<>();
        byLog.forEach((log, indexes) -> {
            for (int from = 0; from < indexes.size(); from += Limits.MAX_LANES_PER_REQUEST) {
                int to = Math.min(indexes.size(), from + Limits.MAX_LANES_PER_REQUEST);
                answers.add(ask(log, indexes.subList(from, to), timestamp, offsets));
            }
        });
        return Futures.all(answers).thenApply(done -> offsets);
    }

    private CompletableFuture<?> ask(Route.Log log, List<Integer> indexes, long timestamp, long[] offsets) {
        long[] laneIds =
                indexes.stream().mapToLong(i -> routeOf(i).laneId(lanes.get(i))).toArray();
        return cluster.ask(log, lanes.get(indexes.get(0)).stream(), new FindOffsets(log.logId(), laneIds, timestamp))
                .thenAccept(result -> {
                    if (!result.refusals().isEmpty()) {
                        throw Errors.of(result.refusals().get(0).failure());
                    }
                    for (int i = 0; i < laneIds.length; i++) {
                        offsets[indexes.get(i)] = result.offsets()[i];
                    }
                });
    }

    private Route routeOf(int index) {
        return requireNonNull(routes.get(lanes.get(index).stream()));
    }
}
