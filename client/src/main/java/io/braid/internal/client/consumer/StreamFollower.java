package io.braid.internal.client.consumer;

import io.braid.client.BraidException;
import io.braid.client.LaneRange;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Connections;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.client.cluster.RouteFinder;
import io.braid.internal.client.cluster.StreamWatch;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.runtime.Loop;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a consumer's streams up to date: their routes, new streams and streamlets, and deletions. Owned by the loop.
 */
final class StreamFollower {
    private static final long IDLE_CHECK_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Cluster cluster;
    private final Fetcher fetcher;
    private final LaneTable table;
    private final NamePatterns patterns;
    private final Duration timeout;
    private final RouteFinder finder;
    private final List<Runnable> watches = new ArrayList<>();

    private Loop.@Nullable Timer idleCheck;

    StreamFollower(
            Cluster cluster, Connections connections, Fetcher fetcher, LaneTable table, ConsumerSettings settings) {
        this.cluster = cluster;
        this.fetcher = fetcher;
        this.table = table;
        this.patterns = settings.patterns();
        this.timeout = settings.timeout();
        this.finder = new RouteFinder(cluster, connections, this::onRoute, this::onRefused, this::onMoved);
    }

    /** {@code listedVersion} is that of the listing in which the patterns were matched. */
    void start(long listedVersion) {
        table.streams().stream()
                .filter(stream -> stream.whole && !stream.mayVanish)
                .mapToLong(stream -> stream.route.version())
                .min()
                .ifPresent(version -> watches.add(cluster.alterations().listen(version, this::onChange)));
        if (!patterns.isEmpty()) {
            watches.add(new StreamWatch(cluster, patterns.prefix(), false).listen(listedVersion, this::onChange));
            idleCheck = cluster.io().loop().schedule(IDLE_CHECK_NANOS, this::checkIdle);
        }
    }

    static IllegalArgumentException readWhole(StreamLane lane) {
        return new IllegalArgumentException("This consumer reads all of '" + lane.stream() + "', by name or pattern,"
                + " so its lanes cannot be added or removed. Pause and resume them instead.");
    }

    CompletableFuture<Addition> lookUp(List<LaneRange> ranges) {
        Set<String> names = new LinkedHashSet<>();
        for (LaneRange range : ranges) {
            String name = range.lane().stream();
            ReadStream known = table.stream(name);
            if (names.add(name) && (known != null ? known.whole : patterns.match(name))) {
                throw readWhole(range.lane());
            }
        }
        return cluster.existingRoutes(List.copyOf(names), timeout).thenApply(routes -> new Addition(ranges, routes));
    }

    /** Takes in a lane of an {@link Addition}. Of two streams with one name, the one with the lower id is deleted. */
    void attach(FetchLane lane) {
        finder.onFoundElsewhere(lane.name.stream());
        Route route = lane.stream.route;
        ReadStream known = table.stream(lane.name.stream());
        if (known != null && known.route.isSameStream(route)) {
            known.route = known.route.has(lane.name) ? known.route : route;
            table.add(known, lane);
        } else if (known != null && isOlder(route, known.route)) {
            lane.stream.vanished = true;
        } else {
            if (known != null) {
                failAsDeleted(known);
                table.remove(known);
            }
            table.add(table.add(route, false, false), lane);
        }
    }

    /** Forgets a lane that has been stopped. */
    void detach(FetchLane lane) {
        if (!lane.stream.vanished) {
            table.remove(lane);
        }
    }

    void refresh(FetchLane lane, Failure cause) {
        finder.refresh(lane.name.stream(), lane.log(), cause);
    }

    void close() {
        finder.close();
        watches.forEach(Runnable::run);
        if (idleCheck != null) {
            idleCheck.cancel();
        }
    }

    /** No broker tells of the deletion of a stream that is paused or has ended, so it would be kept for ever. */
    private void checkIdle() {
        for (ReadStream stream : table.streams()) {
            if (stream.mayVanish && stream.lanes.get(0).offset == Fetch.REMOVE) {
                finder.find(stream.name());
            }
        }
        idleCheck = cluster.io().loop().schedule(IDLE_CHECK_NANOS, this::checkIdle);
    }

    private void onChange(StreamEntry entry) {
        ReadStream known = table.stream(entry.name());
        boolean news;
        if (known == null) {
            news = patterns.match(entry.name());
        } else if (entry.streamId() == known.route.stream().streamId()) {
            news = known.whole && entry.spec().lanes() > known.lanes.size();
        } else {
            news = known.mayVanish;
        }
        if (news) {
            finder.find(entry.name());
        }
    }

    /** A lane that has moved is refused by its old broker or cut off from it, and then joins by the new route. */
    private void onRoute(String name, @Nullable Route route) {
        ReadStream known = table.stream(name);
        if (known == null ? !patterns.match(name) : route != null && isOlder(route, known.route)) {
            // Lanes were removed or added while the answer was on its way.
            return;
        }
        if (known != null && route != null && known.route.isSameStream(route)) {
            if (!route.hasSamePlaces(known.route)
                    || route.stream().sealed() != known.route.stream().sealed()) {
                finder.onProgress();
                fetcher.onNewRoutes();
            }
            known.route = route;
            addMissingLanes(known);
        } else if (known != null && !known.mayVanish) {
            failAsDeleted(known);
        } else {
            if (known != null) {
                table.remove(known);
                known.lanes.forEach(fetcher::stop);
                fetcher.tell(Delivery.Kind.REMOVED, known.lanes, 0);
            }
            if (route != null) {
                addMissingLanes(table.add(route, true, true));
            }
        }
    }

    private void onRefused(String name, BraidException cause) {
        ReadStream known = table.stream(name);
        if (known != null) {
            fail(known, cause);
        }
    }

    private void failAsDeleted(ReadStream stream) {
        fail(stream, stream.deletion());
    }

    private void fail(ReadStream stream, BraidException cause) {
        fetcher.fail(
                stream.lanes.stream()
                        .filter(lane -> lane.offset != Fetch.REMOVE)
                        .toList(),
                cause);
    }

    private static boolean isOlder(Route route, Route other) {
        return route.isSameStream(other)
                ? route.logs().size() < other.logs().size()
                : route.stream().streamId() < other.stream().streamId();
    }

    /** They begin at offset 0 and follow their start, which needs no search. */
    private void addMissingLanes(ReadStream stream) {
        if (!stream.whole || stream.lanes.size() >= stream.route.logs().size()) {
            return;
        }
        List<FetchLane> added = new ArrayList<>();
        for (StreamLane name : Route.lanesOf(stream.route.stream())) {
            if (table.lane(stream.route.laneId(name)) == null) {
                FetchLane lane = table.add(stream, name);
                lane.cursor.followsStart = true;
                lane.followsStart = true;
                lane.offset = 0;
                added.add(lane);
            }
        }
        fetcher.tell(Delivery.Kind.ADDED, added, 0);
        added.forEach(fetcher::join);
    }

    private void onMoved(Map<Integer, Route.Log> moved) {
        table.streams().forEach(stream -> stream.route = stream.route.after(moved));
        fetcher.onNewRoutes();
    }
}
