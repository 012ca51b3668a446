package io.braid.internal.client.consumer;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.Isolation;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Connections;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.Pacing;
import io.braid.internal.client.cluster.PositionSearch;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.BitSet;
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
    private static final int MIN_FETCH_BYTES = 512;

    private final Cluster cluster;
    private final Loop loop;
    private final ConsumerSettings settings;

    private final LaneTable table;
    private final StreamFollower follower;
    private final LaneBounds bounds;
    private final Connections connections;
    private final DeliveryQueue deliveries;
    private final OncePerTurn pump;
    private final OncePerTurn endRest;
    private final Pacing pacing;
    private final EntryChecksum checksum = new EntryChecksum();
    private final Map<Route.Log, FetchSession> sessions = new LinkedHashMap<>();
    private final Set<FetchSession> due = new LinkedHashSet<>();
    private final List<FetchLane> resting = new ArrayList<>();
    private Loop.@Nullable Timer restEnd;
    private long lastMove;
    private boolean closed;

    Fetcher(Cluster cluster, ConsumerSettings settings, LaneTable table) {
        this.cluster = cluster;
        this.loop = cluster.io().loop();
        this.settings = settings;
        this.table = table;
        this.connections = cluster.newConnections(settings.silenceTimeout());
        this.follower = new StreamFollower(cluster, connections, this, table, settings);
        this.bounds = new LaneBounds(loop, this, settings.resetPolicy());
        this.endRest = new OncePerTurn(loop, this::endRest);
        this.pump = new OncePerTurn(loop, this::pump);
        this.deliveries = new DeliveryQueue(loop, this::pump);
        this.pacing = new Pacing(loop, 500);
    }

    /** For any thread. */
    DeliveryQueue deliveries() {
        return deliveries;
    }

    boolean readsUncommitted() {
        return settings.isolation() == Isolation.READ_UNCOMMITTED;
    }

    StreamFollower follower() {
        return follower;
    }

    LaneBounds bounds() {
        return bounds;
    }

    /** Fetches each lane from its offset from now on, or not at all where that is {@link Fetch#REMOVE}. */
    void move(long number, List<FetchLane> lanes, long[] offsets, BitSet followStart) {
        lastMove = number;
        for (int i = 0; i < offsets.length; i++) {
            FetchLane lane = lanes.get(i);
            if (offsets[i] == Fetch.REMOVE || (lane.stream.vanished && lane.stream.mayVanish)) {
                stop(lane);
            } else if (lane.stream.vanished) {
                fail(List.of(lane), lane.stream.deletion());
            } else {
                lane.offset = offsets[i];
                lane.followsStart = followStart.get(i);
                lane.reset = null;
                join(lane);
            }
        }
    }

    /** Leaves out the lanes of streams that have vanished. */
    CompletableFuture<List<Position>> findPositions(List<FetchLane> lanes, Start start) {
        return findPositions(lanes, start, false);
    }

    /** For lanes that have just been looked up. Leaves out those of any stream that is deleted meanwhile. */
    CompletableFuture<List<Position>> findFirstPositions(List<FetchLane> lanes, Start start) {
        return findPositions(lanes, start, true);
    }

    private CompletableFuture<List<Position>> findPositions(List<FetchLane> lanes, Start start, boolean fresh) {
        Map<String, ReadStream> streams = new HashMap<>();
        lanes.forEach(lane -> streams.put(lane.name.stream(), lane.stream));
        return new PositionSearch(
                        cluster,
                        name -> requireNonNull(streams.get(name)).route,
                        name -> fresh || requireNonNull(streams.get(name)).mayVanish,
                        settings.isolation(),
                        settings.timeout())
                .find(lanes.stream().map(lane -> lane.name).toList(), start, !fresh);
    }

    void close() {
        closed = true;
        deliveries.close();
        follower.close();
        List.copyOf(sessions.values()).forEach(this::end);
        connections.close();
    }

    /** The session may have a fetch to send. */
    void wake(FetchSession session) {
        due.add(session);
        pump.request();
    }

    void deliver(ByteBuf chunks, List<Cursor> lanes) {
        cluster.meters().fetchedBytes.add(chunks.readableBytes());
        deliveries.add(new Delivery(Delivery.Kind.CHUNKS, lastMove, chunks, lanes, 0, null));
    }

    void tell(Delivery.Kind news, List<FetchLane> lanes, long offset) {
        deliveries.add(new Delivery(news, lastMove, Unpooled.EMPTY_BUFFER, cursorsOf(lanes), offset, null));
    }

    /** The polling thread meets the failure in its turn. */
    void report(List<FetchLane> lanes, BraidException failure) {
        deliveries.add(Delivery.ofFailure(lastMove, cursorsOf(lanes), failure));
    }

    /** Resting lanes try again on the next turn, when the other streams of the same answer have their routes too. */
    void onNewRoutes() {
        pacing.reset();
        endRest.request();
    }

    /** A broker has taken the lane into a session. */
    void onServed(FetchLane lane) {
        if (lane.troubled) {
            lane.troubled = false;
            deliveries.setOutage(null);
            pacing.reset();
        }
    }

    /** The lanes cannot be fetched, for now or for good. */
    void onFailure(List<FetchLane> lanes, Failure failure) {
        if (Errors.isRetriable(failure)) {
            lanes.forEach(lane -> rest(lane, failure));
        } else if (!lanes.isEmpty()) {
            FetchLane first = lanes.get(0);
            String message = "Cannot read " + Errors.describe(first.name) + " at offset " + first.offset + ". "
                    + failure.message();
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

    @Nullable
    FetchLane lane(long laneId) {
        return table.lane(laneId);
    }

    EntryChecksum checksum() {
        return checksum;
    }

    /** Every log gets an equal share, and the budget keeps room for the answers to all their fetches. */
    private void pump() {
        long halfBytes = settings.bufferBytes() / 2;
        int logs = Math.max(1, sessions.size());
        int fetchBytes = (int) Math.max(MIN_FETCH_BYTES, Math.min(Limits.GATHERED_BYTES, halfBytes / logs));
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

    /** Puts the lane into the session of the log that has its offset, unless it is not to be fetched. */
    void join(FetchLane lane) {
        if (lane.offset >= lane.cursor.endOffset) {
            stop(lane);
        }
        if (closed || lane.resting || lane.offset == Fetch.REMOVE) {
            return;
        }
        Route.Log log = lane.log();
        if (lane.session != null && lane.session.log().logId() != log.logId()) {
            lane.session.remove(lane);
        }
        FetchSession session = lane.session != null
                ? lane.session
                : sessions.computeIfAbsent(
                        log, key -> new FetchSession(this, loop, log, connections.toBroker(log.broker())));
        session.add(lane);
    }

    void stop(FetchLane lane) {
        lane.offset = Fetch.REMOVE;
        lane.troubled = false;
        lane.reset = null;
        if (lane.session != null) {
            lane.session.remove(lane);
        }
    }

    void fail(List<FetchLane> lanes, BraidException failure) {
        if (!lanes.isEmpty()) {
            lanes.forEach(this::stop);
            report(lanes, failure);
        }
    }

    /** The lane joins again after a moment, or when a lookup has brought news. */
    void rest(FetchLane lane, Failure cause) {
        if (!cause.is(ErrorCode.SESSION_LOST)) {
            follower.refresh(lane, cause);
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

    private static List<Cursor> cursorsOf(List<FetchLane> lanes) {
        return lanes.stream().map(lane -> lane.cursor).toList();
    }
}
