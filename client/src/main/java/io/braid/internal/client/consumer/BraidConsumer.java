package io.braid.internal.client.consumer;

import static java.util.Objects.requireNonNull;

import io.braid.client.Consumer;
import io.braid.client.LaneRange;
import io.braid.client.Position;
import io.braid.client.RecordHandler;
import io.braid.client.Start;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.ClientMeters;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.IoThread;
import io.braid.internal.client.cluster.OpenParts;
import io.braid.internal.client.cluster.PositionSearch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The consumer, with forms of finding positions and adding lanes that do not wait. Owned by the polling thread. */
public final class BraidConsumer implements Consumer, OpenParts.Part {
    private final IoThread io;
    private final ClientMeters meters;
    private final OpenParts parts;
    private final DeliveryQueue deliveries;
    private final Fetcher fetcher;
    private final Poller poller;
    private final Cursors cursors;

    private BraidConsumer(
            Cluster cluster, OpenParts parts, ConsumerSettings settings, LaneTable table, boolean builtEmpty) {
        this.io = cluster.io();
        this.meters = cluster.meters();
        this.parts = parts;
        this.cursors = new Cursors(builtEmpty || !settings.patterns().isEmpty());
        this.fetcher = new Fetcher(cluster, settings, table);
        this.deliveries = fetcher.deliveries();
        this.poller = new Poller(io.loop(), cursors, fetcher, builtEmpty);
    }

    /** For any thread. */
    static BraidConsumer empty(Cluster cluster, OpenParts parts, ConsumerSettings settings) {
        BraidConsumer consumer = new BraidConsumer(cluster, parts, settings, new LaneTable(), true);
        parts.add(consumer);
        return consumer;
    }

    /** Runs on the loop, which owns the consumer until the result completes. */
    static CompletableFuture<BraidConsumer> start(
            Cluster cluster, OpenParts parts, ConsumerSettings settings, Subscription subscription, Start start) {
        LaneTable table = new LaneTable();
        List<Cursor> first = new ArrayList<>();
        BraidConsumer consumer = new BraidConsumer(cluster, parts, settings, table, false);
        return subscription.resolve(cluster, settings.timeout(), table, first).thenCompose(version -> {
            first.forEach(consumer.cursors::add);
            Set<StreamLane> ranged =
                    subscription.ranges().stream().map(LaneRange::lane).collect(Collectors.toSet());
            List<StreamLane> searched = consumer.lanes().stream()
                    .filter(lane -> !ranged.contains(lane))
                    .toList();
            return new PositionSearch(
                            cluster,
                            name -> requireNonNull(table.stream(name)).route,
                            name -> requireNonNull(table.stream(name)).mayVanish,
                            settings.isolation(),
                            settings.timeout())
                    .find(searched, start, false)
                    .thenApply(positions -> {
                        parts.add(consumer);
                        consumer.place(positions, start.kind() == Start.Kind.EARLIEST);
                        consumer.poller.restart(first);
                        consumer.fetcher.follower().start(version);
                        return consumer;
                    });
        });
    }

    @Override
    public int poll(Duration timeout, int maxRecords, RecordHandler handler) {
        long waitNanos = Arguments.waitNanos("A poll's time-out", timeout);
        Arguments.inRange("The most records for a poll", maxRecords, 1, Integer.MAX_VALUE);
        requireNonNull(handler, "handler");
        checkOpen();
        if (waitNanos > 0) {
            io.checkMayWait();
        }
        int records = poller.poll(waitNanos, maxRecords, handler);
        meters.polledRecords.add(records);
        return records;
    }

    @Override
    public boolean hasEnded() {
        return cursors.haveEnded();
    }

    @Override
    public List<StreamLane> lanes() {
        return cursors.lanes();
    }

    @Override
    public List<StreamLane> endedLanes() {
        return cursors.endedLanes();
    }

    @Override
    public Map<StreamLane, StreamInfo> add(Collection<StreamLane> chosen, Start start) {
        return add(io.block(() -> lookUpAsync(chosen, start)));
    }

    @Override
    public Map<StreamLane, StreamInfo> addAt(Collection<Position> positions) {
        return add(io.block(() -> lookUpAtAsync(positions)));
    }

    @Override
    public Map<StreamLane, StreamInfo> addRanges(Collection<LaneRange> ranges) {
        return add(io.block(() -> lookUpRangesAsync(ranges)));
    }

    /** The waiting half of {@link #add(Collection, Start)}. Like the two below, it is for any thread. */
    public CompletableFuture<Addition> lookUpAsync(Collection<StreamLane> chosen, Start start) {
        requireNonNull(start, "start");
        List<LaneRange> ranges = checked(chosen.stream().map(BraidConsumer::allOf));
        return io.submit(() -> fetcher.follower().lookUp(ranges).thenCompose(found -> found.startAt(start, fetcher)));
    }

    public CompletableFuture<Addition> lookUpAtAsync(Collection<Position> positions) {
        List<Position> starts = List.copyOf(positions);
        List<LaneRange> ranges = checked(starts.stream().map(start -> allOf(start.streamLane())));
        return io.submit(() -> fetcher.follower().lookUp(ranges).thenApply(found -> found.placeAt(starts)));
    }

    public CompletableFuture<Addition> lookUpRangesAsync(Collection<LaneRange> chosen) {
        List<LaneRange> ranges = checked(chosen.stream());
        return io.submit(() -> fetcher.follower().lookUp(ranges));
    }

    /** Begins to read what this consumer has looked up, without waiting. */
    public Map<StreamLane, StreamInfo> add(Addition addition) {
        checkOpen();
        addition.streams().keySet().forEach(cursors::checkAbsent);
        List<Cursor> added = addition.take();
        added.forEach(cursors::add);
        io.loop().execute(() -> added.forEach(cursor -> fetcher.follower().attach(cursor.fetched)));
        poller.restart(added);
        return addition.streams();
    }

    @Override
    public void remove(Collection<StreamLane> chosen) {
        List<Cursor> removed = cursorsOf(chosen);
        for (Cursor cursor : removed) {
            if (cursor.ofWholeStream) {
                throw StreamFollower.readWhole(cursor.lane);
            }
        }
        removed.forEach(cursors::remove);
        poller.stop(removed);
        io.loop().execute(() -> removed.forEach(cursor -> fetcher.follower().detach(cursor.fetched)));
    }

    @Override
    public long position(StreamLane lane) {
        return cursors.get(lane).position;
    }

    @Override
    public List<Position> positions() {
        return cursors.all().stream()
                .map(cursor -> cursor.lane.at(cursor.position))
                .toList();
    }

    @Override
    public List<Position> endPositions() {
        return io.block(() -> findPositionsAsync(lanes(), Start.latest()));
    }

    /** Where {@code start} lies in some of this consumer's lanes. A seek to each position then needs no wait. */
    public CompletableFuture<List<Position>> findPositionsAsync(Collection<StreamLane> chosen, Start start) {
        requireNonNull(start, "start");
        List<FetchLane> known =
                cursorsOf(chosen).stream().map(cursor -> cursor.fetched).toList();
        return io.submit(() -> fetcher.findPositions(known, start)
                .thenApply(found -> start.kind() == Start.Kind.OFFSET ? found : withinRanges(known, found)));
    }

    @Override
    public void seek(Position position) {
        checkOpen();
        poller.restart(place(List.of(position), false));
    }

    @Override
    public void seek(Collection<StreamLane> chosen, Start start) {
        List<Position> positions = io.block(() -> findPositionsAsync(chosen, start));
        poller.restart(place(positions, start.kind() == Start.Kind.EARLIEST));
    }

    @Override
    public void pause(Collection<StreamLane> chosen) {
        setPaused(chosen, true);
    }

    @Override
    public void resume(Collection<StreamLane> chosen) {
        setPaused(chosen, false);
    }

    /** For polls that do not wait: {@code listener} is run on the loop, under a lock, when one may find news. */
    public void setListener(Runnable listener) {
        deliveries.setListener(listener);
    }

    /** For any thread. A poll that is handing out records returns after the present one. */
    public void cutShort() {
        poller.cutShort();
    }

    /** As {@link #seek(Collection, Start)} to the earliest records, without waiting to learn where those are. */
    public void followStart(Collection<StreamLane> chosen) {
        checkOpen();
        poller.restart(place(chosen.stream().map(lane -> lane.at(0)).toList(), true));
    }

    public boolean isClosed() {
        return deliveries.isClosed();
    }

    @Override
    public void wakeUp() {
        deliveries.wakeUp();
    }

    @Override
    public void close() {
        closeAsync();
    }

    @Override
    public CompletableFuture<Void> closeAsync() {
        deliveries.close();
        io.loop().execute(this::halt);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public void halt() {
        fetcher.close();
        poller.releaseIfClosed();
        parts.remove(this);
    }

    /** Returns the cursors that it has moved. */
    private List<Cursor> place(List<Position> positions, boolean followStart) {
        List<Cursor> moved = new ArrayList<>(positions.size());
        for (Position position : positions) {
            Cursor cursor = cursors.get(position.streamLane());
            if (position.offset() < cursor.firstOffset || position.offset() > cursor.endOffset) {
                throw new IllegalArgumentException("This consumer reads only "
                        + new LaneRange(cursor.lane, cursor.firstOffset, cursor.endOffset)
                        + ", so it cannot seek to offset "
                        + position.offset() + ".");
            }
            cursors.moveTo(cursor, position.offset());
            cursor.followsStart = followStart;
            moved.add(cursor);
        }
        return moved;
    }

    /** {@code found} follows {@code lanes}, but may leave some out. */
    private static List<Position> withinRanges(List<FetchLane> lanes, List<Position> found) {
        Iterator<FetchLane> candidates = lanes.iterator();
        List<Position> within = new ArrayList<>(found.size());
        for (Position position : found) {
            Cursor cursor = candidates.next().cursor;
            while (!cursor.lane.equals(position.streamLane())) {
                cursor = candidates.next().cursor;
            }
            within.add(cursor.lane.at(Math.max(cursor.firstOffset, Math.min(position.offset(), cursor.endOffset))));
        }
        return Collections.unmodifiableList(within);
    }

    private static LaneRange allOf(StreamLane lane) {
        return new LaneRange(lane, 0, Long.MAX_VALUE);
    }

    private List<LaneRange> checked(Stream<LaneRange> chosen) {
        checkOpen();
        List<LaneRange> ranges = chosen.toList();
        Set<StreamLane> distinct = new HashSet<>();
        for (LaneRange range : ranges) {
            Arguments.streamName(range.lane().stream());
            if (!distinct.add(range.lane())) {
                throw new IllegalArgumentException("The lane " + range.lane() + " is named twice.");
            }
        }
        return ranges;
    }

    private void setPaused(Collection<StreamLane> chosen, boolean paused) {
        List<Cursor> changed = cursorsOf(chosen).stream()
                .filter(cursor -> cursor.paused != paused)
                .toList();
        changed.forEach(cursor -> cursor.paused = paused);
        poller.restart(changed);
    }

    private List<Cursor> cursorsOf(Collection<StreamLane> chosen) {
        checkOpen();
        return chosen.stream().distinct().map(cursors::get).toList();
    }

    private void checkOpen() {
        if (deliveries.isClosed()) {
            throw Errors.closed("consumer");
        }
    }
}
