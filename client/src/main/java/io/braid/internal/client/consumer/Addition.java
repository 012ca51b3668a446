package io.braid.internal.client.consumer;

import io.braid.client.LaneRange;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.internal.client.admin.Descriptions;
import io.braid.internal.client.cluster.Route;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Lanes that have been looked up for one consumer. It holds nothing until {@link BraidConsumer#add(Addition)} takes it,
 * once, so it may also be dropped.
 */
public final class Addition {
    private final List<Cursor> cursors = new ArrayList<>();
    private final Map<StreamLane, StreamInfo> streams = new LinkedHashMap<>();
    private boolean taken;

    /** Leaves out the lanes that do not exist. Runs on the loop. */
    public Addition(List<LaneRange> ranges, Map<String, Route> routes) {
        Map<String, ReadStream> read = new HashMap<>();
        for (LaneRange range : ranges) {
            Route route = routes.get(range.lane().stream());
            if (route != null && route.has(range.lane())) {
                ReadStream stream =
                        read.computeIfAbsent(range.lane().stream(), name -> new ReadStream(route, false, false));
                cursors.add(new FetchLane(stream, range).cursor);
                streams.put(range.lane(), Descriptions.of(route.stream()));
            }
        }
    }

    /** The lanes that exist, each with its stream. */
    public Map<StreamLane, StreamInfo> streams() {
        return Collections.unmodifiableMap(streams);
    }

    /** Where those lanes would be read from. */
    public List<Position> positions() {
        return cursors.stream().map(cursor -> cursor.lane.at(cursor.position)).toList();
    }

    /** Runs on the loop. */
    CompletableFuture<Addition> startAt(Start start, Fetcher fetcher) {
        List<FetchLane> lanes = cursors.stream().map(cursor -> cursor.fetched).toList();
        return fetcher.findFirstPositions(lanes, start).thenApply(found -> {
            cursors.forEach(cursor -> cursor.followsStart = start.kind() == Start.Kind.EARLIEST);
            return placeAt(found);
        });
    }

    /** Has each lane go on at its offset, or follow its start where it has none. */
    public Addition resumeAt(Map<StreamLane, Long> offsets) {
        for (Cursor cursor : cursors) {
            cursor.position = offsets.getOrDefault(cursor.lane, 0L);
            cursor.followsStart = !offsets.containsKey(cursor.lane);
        }
        return this;
    }

    /** Leaves out the lanes that have no position. */
    Addition placeAt(List<Position> positions) {
        Map<StreamLane, Long> offsets = new HashMap<>();
        positions.forEach(position -> offsets.put(position.streamLane(), position.offset()));
        streams.keySet().retainAll(offsets.keySet());
        cursors.removeIf(cursor -> !offsets.containsKey(cursor.lane));
        cursors.forEach(cursor -> cursor.position = offsets.getOrDefault(cursor.lane, cursor.position));
        return this;
    }

    List<Cursor> take() {
        if (taken) {
            throw new IllegalStateException("These lanes have been added before. Look them up again.");
        }
        taken = true;
        return cursors;
    }
}
