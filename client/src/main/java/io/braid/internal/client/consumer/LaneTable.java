package io.braid.internal.client.consumer;

import io.braid.client.LaneRange;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Route;
import io.netty.util.collection.LongObjectHashMap;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A consumer's streams by name and its lanes by id. Owned by the loop. */
final class LaneTable {
    private final LongObjectHashMap<FetchLane> byId = new LongObjectHashMap<>();
    private final Map<String, ReadStream> streams = new LinkedHashMap<>();

    ReadStream add(Route route, boolean whole, boolean mayVanish) {
        ReadStream stream = new ReadStream(route, whole, mayVanish);
        streams.put(stream.name(), stream);
        return stream;
    }

    FetchLane add(ReadStream stream, LaneRange range) {
        FetchLane lane = new FetchLane(stream, range);
        add(stream, lane);
        return lane;
    }

    void add(ReadStream stream, FetchLane lane) {
        lane.stream = stream;
        lane.index = stream.lanes.size();
        stream.lanes.add(lane);
        byId.put(scatter(lane.id), lane);
    }

    /** A stream leaves with its last lane. */
    void remove(FetchLane lane) {
        List<FetchLane> lanes = lane.stream.lanes;
        FetchLane last = lanes.remove(lanes.size() - 1);
        if (lane.index < lanes.size()) {
            last.index = lane.index;
            lanes.set(last.index, last);
        }
        byId.remove(scatter(lane.id));
        if (lanes.isEmpty()) {
            streams.remove(lane.stream.name());
        }
    }

    FetchLane add(ReadStream stream, StreamLane lane) {
        return add(stream, new LaneRange(lane, 0, Long.MAX_VALUE));
    }

    void remove(ReadStream stream) {
        stream.vanished = true;
        streams.remove(stream.name());
        stream.lanes.forEach(lane -> byId.remove(scatter(lane.id)));
    }

    @Nullable
    FetchLane lane(long laneId) {
        return byId.get(scatter(laneId));
    }

    @Nullable
    ReadStream stream(String name) {
        return streams.get(name);
    }

    Collection<ReadStream> streams() {
        return streams.values();
    }

    /** One to one. The map hashes by the low bits, in which the lanes of small streams are all alike. */
    private static long scatter(long laneId) {
        return laneId * 0x9E37_79B9_7F4A_7C15L;
    }
}
