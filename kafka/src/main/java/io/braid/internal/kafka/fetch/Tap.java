package io.braid.internal.kafka.fetch;

import io.braid.internal.kafka.cluster.Cluster;
import io.braid.internal.kafka.cluster.Route;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A native fetch session with one log. It waits for news without taking any, and collects only for a Kafka fetch that
 * is under way, so nothing is kept for a client that may not come back.
 */
final class Tap {
    private static final int PEEK_MILLIS = 5000;

    /** Short, since the fetch may be holding memory that others wait for. */
    private static final int TURN_MILLIS = 200;

    private static final long[] NONE = {};

    private final Taps taps;
    private final Route.Log log;
    private final Endpoint broker;
    private final long sessionId;
    private final Long2ObjectHashMap<Place> places = new Long2ObjectHashMap<>();
    private final Map<Long, Long> moves = new LinkedHashMap<>();
    private int sequence;
    private boolean peeking;
    private boolean news;
    private @Nullable Failure failure;
    private boolean closed;

    Tap(Taps taps, Route.Log log) {
        Cluster cluster = taps.leads().cluster();
        this.taps = taps;
        this.log = log;
        this.broker = cluster.broker(log.broker());
        this.sessionId = cluster.loop().random().nextLong();
    }

    Route.Log log() {
        return log;
    }

    @Nullable
    Place place(long laneId) {
        return places.get(laneId);
    }

    boolean isEmpty() {
        return places.isEmpty();
    }

    boolean isDue() {
        return news || !moves.isEmpty();
    }

    /** Only a peek that is still at the broker shows that there was no news a moment ago. */
    void suspectNews(boolean evenIfPeeking) {
        news |= evenIfPeeking || !peeking;
    }

    /** Whether the broker has had its session for a while, and may have ended it for want of fetches. */
    boolean isOld() {
        return sequence > 1;
    }

    void add(Place place) {
        place.tap = this;
        places.put(place.laneId(), place);
        moves.put(place.laneId(), place.cursor);
    }

    void remove(Place place) {
        place.tap = null;
        places.remove(place.laneId());
        moves.put(place.laneId(), Fetch.REMOVE);
    }

    /** The broker has ended the place's cursor. */
    void onLeft(Place place) {
        place.tap = null;
        places.remove(place.laneId());
    }

    void collect(int maxBytes, Reply<Fetch.Result> reply) {
        if (failure != null) {
            reply.fail(failure);
            return;
        }
        List<Map.Entry<Long, Long>> some =
                moves.entrySet().stream().limit(Limits.MAX_LANES_PER_REQUEST).toList();
        long[] laneIds = some.stream().mapToLong(Map.Entry::getKey).toArray();
        long[] offsets = some.stream().mapToLong(Map.Entry::getValue).toArray();
        Arrays.stream(laneIds).forEach(moves::remove);
        news = false;
        peeking = false;
        broker.call(fetch(laneIds, offsets, maxBytes, TURN_MILLIS, Fetch.Manner.MARKED), Unpooled.EMPTY_BUFFER, reply);
    }

    /** A peek stays at the broker from one Kafka fetch to the next. */
    void peek() {
        if (peeking || closed || isDue()) {
            return;
        }
        peeking = true;
        Fetch request = fetch(NONE, NONE, 1, PEEK_MILLIS, Fetch.Manner.PEEK);
        broker.call(request, empty -> onPeeked(request, null), cause -> onPeeked(request, cause));
    }

    List<Place> close() {
        closed = true;
        List<Place> had = List.copyOf(places.values());
        had.forEach(this::onLeft);
        broker.call(fetch(NONE, NONE, 0, 0, Fetch.Manner.PLAIN), ended -> {}, gone -> {});
        return had;
    }

    private void onPeeked(Fetch request, @Nullable Failure cause) {
        if (request.sequence() == sequence - 1) {
            peeking = false;
            news = true;
            failure = cause;
            taps.onNews();
        }
    }

    private Fetch fetch(long[] laneIds, long[] offsets, int maxBytes, int waitMillis, Fetch.Manner manner) {
        return new Fetch(
                log.id(),
                sessionId,
                sequence++,
                laneIds,
                offsets,
                maxBytes,
                waitMillis,
                taps.isUncommitted(),
                manner,
                taps.laneBytes());
    }
}
