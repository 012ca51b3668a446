package io.braid.internal.client.member;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException.Reason;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.client.admin.GroupListing;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.client.cluster.PositionSearch;
import io.braid.internal.client.cluster.Route;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * In shared mode, tells the consumer group's broker of the groups in the lanes that this member holds, as they fill.
 * That broker knows nothing of the streams itself. Owned by the loop.
 */
final class Scout {
    private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** A round asks about every lane, so one over thousands is followed by a longer rest. */
    private static final long REST_NANOS_PER_LANE = TimeUnit.MICROSECONDS.toNanos(50);

    /** Routes that have gone stale still work, after a refusal in every round. */
    private static final int ROUNDS_PER_LOOKUP = 50;

    private static final int LISTINGS_AT_ONCE = 64;

    private final MemberSettings settings;
    private final Membership membership;
    private final Outbox outbox;

    /** How far each lane has been reported. It is replaced when the reports may not have arrived. */
    private Map<Holding, Long> reported = new LinkedHashMap<>();

    private Map<String, Route> routes = Map.of();
    private int roundsUntilLookup;
    private boolean running;

    Scout(MemberSettings settings, Membership membership, Outbox outbox) {
        this.settings = settings;
        this.membership = membership;
        this.outbox = outbox;
    }

    void add(List<Holding> lanes) {
        for (Holding lane : lanes) {
            reported.put(lane, Math.max(0, lane.grant.offset()));
            roundsUntilLookup = 0;
        }
        if (!running) {
            beginRound();
        }
    }

    void remove(List<Holding> lanes) {
        lanes.forEach(reported::remove);
    }

    void forgetReports() {
        reported = new LinkedHashMap<>(reported);
        reported.replaceAll((lane, offset) -> Math.max(0, lane.grant.offset()));
    }

    private void beginRound() {
        running = !reported.isEmpty() && membership.end() == null;
        if (!running) {
            return;
        }
        List<Holding> lanes = List.copyOf(reported.keySet());
        long restNanos = Math.max(REST_NANOS, lanes.size() * REST_NANOS_PER_LANE);
        Runnable rest = () -> settings.loop().schedule(restNanos, this::beginRound);
        Futures.then(
                settings.loop(),
                refreshRoutes(lanes).thenCompose(done -> survey(lanes)),
                done -> rest.run(),
                failure -> {
                    roundsUntilLookup = 0;
                    if (failure.reason() != Reason.UNKNOWN_STREAM) {
                        membership.onOutage(failure);
                    }
                    rest.run();
                });
    }

    private CompletableFuture<Void> refreshRoutes(List<Holding> lanes) {
        if (roundsUntilLookup-- > 0) {
            return CompletableFuture.completedFuture(null);
        }
        roundsUntilLookup = ROUNDS_PER_LOOKUP;
        List<String> names =
                lanes.stream().map(lane -> lane.grant.stream()).distinct().toList();
        return settings.cluster().existingRoutes(names, settings.timeout()).thenAccept(fresh -> routes = fresh);
    }

    private CompletableFuture<Void> survey(List<Holding> lanes) {
        Map<StreamLane, Holding> byLane = new LinkedHashMap<>();
        for (Holding holding : lanes) {
            Route route = routes.get(holding.grant.stream());
            StreamLane lane = route == null ? null : route.laneOf(holding.laneId());
            if (lane != null) {
                byLane.put(lane, holding);
            } else {
                reported.remove(holding);
                membership.onDeleted(holding.grant.stream(), holding.streamId());
                membership.release(List.of(holding));
            }
        }
        return new PositionSearch(
                        settings.cluster(),
                        routes::get,
                        name -> false,
                        settings.interest().isolation(),
                        settings.timeout())
                .find(List.copyOf(byLane.keySet()), Start.latest(), false)
                .thenCompose(ends -> {
                    Iterator<Position> rest = ends.iterator();
                    return Futures.all(Stream.generate(() -> reportNext(rest, byLane))
                            .limit(LISTINGS_AT_ONCE)
                            .toList());
                });
    }

    private CompletableFuture<Void> reportNext(Iterator<Position> ends, Map<StreamLane, Holding> byLane) {
        while (ends.hasNext()) {
            Position end = ends.next();
            Holding holding = requireNonNull(byLane.get(end.streamLane()));
            if (end.offset() > reported.getOrDefault(holding, Long.MAX_VALUE)) {
                return report(holding, end).thenComposeAsync(done -> reportNext(ends, byLane), settings.loop());
            }
        }
        return CompletableFuture.completedFuture(null);
    }

    @SuppressWarnings("ReferenceEquality") // A report counts only where all before it do.
    private CompletableFuture<Void> report(Holding holding, Position end) {
        Map<Holding, Long> before = reported;
        Route route = requireNonNull(routes.get(end.stream()));
        return new GroupListing(
                        settings.cluster(),
                        route,
                        end.streamLane(),
                        requireNonNull(before.get(holding)),
                        settings.timeout())
                .run()
                .thenAccept(groups -> {
                    if (before == reported && reported.replace(holding, end.offset()) != null) {
                        long[] firstOffsets = groups.stream()
                                .mapToLong(group -> group.range().firstOffset())
                                .filter(offset -> offset < end.offset())
                                .toArray();
                        outbox.report(
                                holding.laneId(),
                                firstOffsets.length > 0 ? firstOffsets : new long[] {end.offset()},
                                end.offset());
                    }
                });
    }
}
