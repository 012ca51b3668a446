package io.braid.internal.client.consumer;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.DataLostException;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Connections;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.Pacing;
import io.braid.internal.client.cluster.PositionSearch;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.client.cluster.RouteFinder;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A consumer's work on the loop: it keeps each wanted lane in the session of its log, through any failure. */
final class Fetcher {
    private static final int MAX_FETCH_BYTES = 1 << 20;
    private static final int MIN_FETCH_BYTES = 512;

    private final Cluster cluster;
    private final Loop loop;
    private final ConsumerSettings settings;
    private final Map<String, Route> routes;
    private final LaneTable table;
    private final RouteFinder finder;
    private final Connections connections;
    private final DeliveryQueue deliveries;
    private final OncePerTurn pump;
    private final Pacing pacing;
    private final EntryChecksum checksum = new EntryChecksum();
    private final Map<Route.Log, FetchSession> sessions = new LinkedHashMap<>();
    private final Set<FetchSession> due = new LinkedHashSet<>();
    private final List<FetchLane> resting = new ArrayList<>();
    private Loop.@Nullable Timer restEnd;
    private long lastMove;
    private boolean closed;

    Fetcher(Cluster cluster, ConsumerSettings settings, LaneTable table, Map<String, Route> routes) {
        this.cluster = cluster;
        this.loop = cluster.io().loop();
        this.settings = settings;
        this.routes = new HashMap<>(routes);
        this.table = table;
        this.connections = cluster.newConnections(settings.silenceTimeout());
        this.finder = new RouteFinder(cluster, connections, this::onRoute, this::onMoved);
        this.pump = new OncePerTurn(loop, this::pump);
        this.deliveries = new DeliveryQueue(loop, this::pump);
        this.pacing = new Pacing(loop, 500);
    }

    /** For any thread. */
    DeliveryQueue deliveries() {
        return deliveries;
    }

    /** Fetches each lane from its offset from now on, or not at all where that is {@link Fetch#REMOVE}. */
    void move(long number, List<FetchLane> lanes, long[] offsets) {
        lastMove = number;
        for (int i = 0; i < offsets.length; i++) {
            FetchLane lane = lanes.get(i);
            if (offsets[i] == Fetch.REMOVE) {
                stop(lane);
            } else {
                lane.offset = offsets[i];
                join(lane);
            }
        }
    }

    CompletableFuture<List<Position>> findPositions(List<StreamLane> lanes, Start start) {
        return new PositionSearch(cluster, routes::get, name -> false, settings.timeout()).find(lanes, start, false);
    }

    void close() {
        closed = true;
        deliveries.close();
        finder.close();
        List.copyOf(sessions.values()).forEach(this::end);
        connections.close();
    }

    /** The session may have a fetch to send. */
    void wake(FetchSession session) {
        due.add(session);
        pump.request();
    }

    void deliver(ByteBuf chunks) {
        deliveries.add(new Delivery(lastMove, chunks, List.of(), null));
    }

    /** A broker has taken the lane into a session. */
    void onServed(FetchLane lane) {
        if (lane.troubled) {
            lane.troubled = false;
            deliveries.setOutage(null);
            pacing.reset();
        }
    }

    /** The lane has left its session. It goes on at once after a gap, which the polling thread meets in its turn. */
    void onLaneFailure(FetchLane lane, Fetch.LaneFailure failure) {
        if (failure.failure().is(ErrorCode.DATA_LOST) && failure.resumeOffset() > lane.offset) {
            DataLostException gap = new DataLostException(lane.name, lane.offset, failure.resumeOffset());
            deliveries.add(Delivery.ofFailure(lastMove, List.of(cursorOf(lane)), gap));
            lane.offset = failure.resumeOffset();
            join(lane);
        } else {
            onFailure(List.of(lane), failure.failure());
        }
    }

    /** The lanes cannot be fetched, for now or for good. */
    void onFailure(List<FetchLane> lanes, Failure failure) {
        if (Errors.isRetriable(failure)) {
            lanes.forEach(lane -> rest(lane, failure));
        } else if (!lanes.isEmpty()) {
            FetchLane first = lanes.get(0);
            String message = "Cannot read '" + first.name.stream() + "' (streamlet " + first.name.streamlet()
                    + ", lane " + first.name.lane() + ") at offset " + first.offset + ". " + failure.message();
            fail(lanes, new BraidException(Errors.reasonOf(failure), message));
        }
    }

    /** Replaces a session whose positions at the broker can no longer be trusted. */
    void renew(FetchSession session) {
        end(session).forEach(this::join);
    }

    /** Returns the lanes that the session had. */
    List<FetchLane> end(FetchSession session) {
        sessions.remove(session.log(), session);
        due.remove(session);
        return session.end();
    }

    long laneId(FetchLane lane) {
        return routeOf(lane).laneId(lane.name);
    }

    @Nullable
    FetchLane lane(long laneId) {
        Cursor cursor = table.get(laneId);
        return cursor == null ? null : cursor.fetched;
    }

    EntryChecksum checksum() {
        return checksum;
    }

    /** Every log gets an equal share, and the budget keeps room for the answers to all their fetches. */
    private void pump() {
        long halfBytes = settings.bufferBytes() / 2;
        int logs = Math.max(1, sessions.size());
        int fetchBytes = (int) Math.max(MIN_FETCH_BYTES, Math.min(MAX_FETCH_BYTES, halfBytes / logs));
        boolean hasRoom = deliveries.hasRoom(settings.bufferBytes() - Math.min(halfBytes, (long) logs * fetchBytes));
        for (FetchSession session : List.copyOf(due)) {
            if (session.isEmpty()) {
                end(session);
            } else if (hasRoom) {
                due.remove(session);
                session.fetch(fetchBytes, settings.fetchWaitMillis());
            }
        }
    }

    private void join(FetchLane lane) {
        if (closed || lane.resting || lane.offset == Fetch.REMOVE) {
            return;
        }
        FetchSession session = lane.session != null
                ? lane.session
                : sessions.computeIfAbsent(
                        routeOf(lane).log(lane.name),
                        log -> new FetchSession(this, loop, log, connections.toBroker(log.broker())));
        session.add(lane);
    }

    private void stop(FetchLane lane) {
        lane.offset = Fetch.REMOVE;
        lane.troubled = false;
        if (lane.session != null) {
            lane.session.remove(lane);
        }
    }

    private void fail(List<FetchLane> lanes, BraidException failure) {
        lanes.forEach(this::stop);
        deliveries.add(
                Delivery.ofFailure(lastMove, lanes.stream().map(this::cursorOf).toList(), failure));
    }

    private void rest(FetchLane lane, Failure cause) {
        if (!cause.is(ErrorCode.SESSION_LOST)) {
            finder.refresh(lane.name.stream(), routeOf(lane).log(lane.name), cause);
            noteTrouble(lane, cause);
        }
        lane.resting = true;
        resting.add(lane);
        if (resting.size() == 1) {
            restEnd = pacing.retry(this::endRest);
        }
    }

    private void endRest() {
        if (restEnd != null) {
            restEnd.cancel();
            restEnd = null;
        }
        resting.forEach(rested -> rested.resting = false);
        resting.forEach(this::join);
        resting.clear();
    }

    private void noteTrouble(FetchLane lane, Failure cause) {
        long nowNanos = loop.nanoTime();
        if (!lane.troubled) {
            lane.troubled = true;
            lane.troubledSinceNanos = nowNanos;
        } else if (nowNanos - lane.troubledSinceNanos >= settings.timeout().toNanos()) {
            lane.troubledSinceNanos = nowNanos;
            deliveries.setOutage(new BraidException(
                    Reason.UNAVAILABLE,
                    "The stream '" + lane.name.stream() + "' has been out of reach for "
                            + Arguments.format(settings.timeout()) + ". " + cause.message()));
        }
    }

    /** A lane that has moved is refused by its old broker or cut off from it, and then joins by the new route. */
    private void onRoute(String stream, @Nullable Route route) {
        Route known = requireNonNull(routes.get(stream));
        if (route != null && known.isSameStream(route)) {
            routes.put(stream, route);
            if (!route.logs().equals(known.logs())) {
                pacing.reset();
                // Later, when the other streams of this answer have their routes too.
                loop.execute(this::endRest);
            }
            return;
        }
        List<FetchLane> wanted = table.ofStream(stream).stream()
                .filter(lane -> lane.offset != Fetch.REMOVE)
                .toList();
        if (!wanted.isEmpty()) {
            fail(wanted, Errors.deletedStream(stream));
        }
    }

    private void onMoved(Map<Integer, Route.Log> moved) {
        routes.replaceAll((stream, route) -> route.after(moved));
        pacing.reset();
        loop.execute(this::endRest);
    }

    private Cursor cursorOf(FetchLane lane) {
        return requireNonNull(table.get(laneId(lane)));
    }

    private Route routeOf(FetchLane lane) {
        return requireNonNull(routes.get(lane.name.stream()));
    }
}
