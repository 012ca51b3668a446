package io.braid.internal.client.consumer;

import static java.util.Objects.requireNonNull;

import io.braid.internal.client.cluster.Route;
import io.netty.util.collection.LongObjectHashMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A consumer's lanes by id and by stream. It never changes, so the loop and the polling thread share it. */
final class LaneTable {
    private final LongObjectHashMap<Cursor> byId = new LongObjectHashMap<>();
    private final Map<String, List<Cursor>> byStream = new HashMap<>();

    LaneTable(Collection<Cursor> cursors, Map<String, Route> routes) {
        for (Cursor cursor : cursors) {
            String stream = cursor.lane.stream();
            byId.put(scatter(requireNonNull(routes.get(stream)).laneId(cursor.lane)), cursor);
            byStream.computeIfAbsent(stream, name -> new ArrayList<>(1)).add(cursor);
        }
    }

    @Nullable
    Cursor get(long laneId) {
        return byId.get(scatter(laneId));
    }

    List<FetchLane> ofStream(String stream) {
        return byStream.getOrDefault(stream, List.of()).stream()
                .map(cursor -> cursor.fetched)
                .toList();
    }

    /** One to one. The map hashes by the low bits, in which the lanes of small streams are all alike. */
    private static long scatter(long laneId) {
        return laneId * 0x9E37_79B9_7F4A_7C15L;
    }
}
