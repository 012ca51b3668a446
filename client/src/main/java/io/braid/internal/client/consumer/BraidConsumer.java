package io.braid.internal.client.consumer;

import static java.util.Objects.requireNonNull;

import io.braid.client.Consumer;
import io.braid.client.Position;
import io.braid.client.RecordHandler;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.client.StreamRecord;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.client.cluster.IoThread;
import io.braid.internal.client.cluster.OpenParts;
import io.braid.internal.client.cluster.Route;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The consumer, with a form of finding positions that does not wait. Owned by the polling thread. */
public final class BraidConsumer implements Consumer, OpenParts.Part {
    private static final int MAX_LISTED_RECORDS = 1000;

    private final IoThread io;
    private final OpenParts parts;
    private final DeliveryQueue deliveries;
    private final Fetcher fetcher;
    private final Poller poller;
    private final Map<StreamLane, Cursor> cursors = new LinkedHashMap<>();
    private final List<StreamLane> lanes;

    private BraidConsumer(
            Cluster cluster,
            OpenParts parts,
            ConsumerSettings settings,
            Map<String, Route> routes,
            List<Position> positions) {
        this.io = cluster.io();
        this.parts = parts;
        positions.forEach(position -> cursors.put(position.streamLane(), new Cursor(position)));
        this.lanes = List.copyOf(cursors.keySet());
        LaneTable table = new LaneTable(cursors.values(), routes);
        this.fetcher = new Fetcher(cluster, settings, table, routes);
        this.deliveries = fetcher.deliveries();
        this.poller = new Poller(io.loop(), table, fetcher);
    }

    static BraidConsumer start(
            Cluster cluster,
            OpenParts parts,
            ConsumerSettings settings,
            Map<String, Route> routes,
            List<Position> positions) {
        BraidConsumer consumer = new BraidConsumer(cluster, parts, settings, routes, positions);
        parts.add(consumer);
        consumer.poller.restart(List.copyOf(consumer.cursors.values()));
        return consumer;
    }

    @Override
    public List<StreamRecord> poll(Duration timeout) {
        List<StreamRecord> records = new ArrayList<>();
        poll(timeout, MAX_LISTED_RECORDS, record -> records.add(record.toRecord()));
        return records;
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
        return poller.poll(waitNanos, maxRecords, handler);
    }

    @Override public boolean hasEnded() { throw new UnsupportedOperationException("Not built yet."); }
@Override public List<StreamLane> lanes() {
        return lanes;
    }

    @Override
    public long position(StreamLane lane) {
        return cursorOf(lane).position;
    }

    @Override
    public List<Position> positions() {
        return cursors.values().stream()
                .map(cursor -> cursor.lane.at(cursor.position))
                .toList();
    }

    @Override
    public List<Position> endPositions() {
        return io.block(() -> findPositionsAsync(lanes, Start.latest()));
    }

    /** Where {@code start} lies in some of this consumer's lanes. A seek to each position then needs no wait. */
    public CompletableFuture<List<Position>> findPositionsAsync(Collection<StreamLane> chosen, Start start) {
        requireNonNull(start, "start");
        List<StreamLane> known =
                cursorsOf(chosen).stream().map(cursor -> cursor.lane).toList();
        return io.submit(() -> fetcher.findPositions(known, start));
    }

    @Override
    public void seek(Position position) {
        seekAll(List.of(position));
    }

    @Override
    public void seek(Collection<StreamLane> chosen, Start start) {
        seekAll(io.block(() -> findPositionsAsync(chosen, start)));
    }

    @Override
    public void pause(Collection<StreamLane> chosen) {
        setPaused(chosen, true);
    }

    @Override
    public void resume(Collection<StreamLane> chosen) {
        setPaused(chosen, false);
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
        io.loop().execute(this::abort);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public void abort() {
        fetcher.close();
        parts.remove(this);
    }

    private void seekAll(List<Position> positions) {
        List<Cursor> moved =
                cursorsOf(positions.stream().map(Position::streamLane).toList());
        positions.forEach(position -> cursorOf(position.streamLane()).position = position.offset());
        poller.restart(moved);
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
        return chosen.stream().distinct().map(this::cursorOf).toList();
    }

    private Cursor cursorOf(StreamLane lane) {
        Cursor cursor = cursors.get(lane);
        if (cursor == null) {
            throw new IllegalArgumentException("This consumer does not read " + lane + ". Choose among its lanes().");
        }
        return cursor;
    }

    private void checkOpen() {
        if (deliveries.isClosed()) {
            throw Errors.closed("consumer");
        }
    }
}
