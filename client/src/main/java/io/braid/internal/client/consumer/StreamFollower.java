package io.braid.internal.client.consumer;

import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Connections;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.client.cluster.RouteFinder;
import io.braid.internal.client.cluster.StreamWatch;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
    private final RouteFinder finder;
    private final List<Runnable> watches = new ArrayList<>();

    private Loop.@Nullable Timer idleCheck;

    StreamFollower(Cluster cluster, Connections connections, Fetcher fetcher, LaneTable table, NamePatterns patterns) {
        this.cluster = cluster;
        this.fetcher = fetcher;
        this.table = table;
        this.patterns = patterns;
        this.finder = new RouteFinder(cluster, connections, this::onRoute, this::onMoved);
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
        if (known != null && route != null && known.route.isSameStream(route)) {
            if (!route.hasSamePlaces(known.route)
                    || route.stream().sealed() != known.route.stream().sealed()) {
                finder.onProgress();
                fetcher.onNewRoutes();
            }
            known.route = route;
            addMissingLanes(known);
        } else if (known != null && !known.mayVanish) {
            fetcher.fail(
                    known.lanes.stream()
                            .filter(lane -> lane.offset != Fetch.REMOVE)
                            .toList(),
                    Errors.deletedStream(name));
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
