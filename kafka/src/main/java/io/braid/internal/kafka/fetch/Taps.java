package io.braid.internal.kafka.fetch;

import io.braid.internal.kafka.cluster.Leads;
import io.braid.internal.kafka.cluster.Route;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.message.FetchRequestData;

/** A connection's native fetch sessions, one for each log that it reads from, and where each place has its cursor. */
final class Taps {
    private final Leads leads;
    private final Map<Route.Log, Tap> byLog = new LinkedHashMap<>();
    private final Set<Place> unplaced = new LinkedHashSet<>();
    private Runnable onNews = () -> {};
    private boolean uncommitted;
    private int leastMaxBytes = Integer.MAX_VALUE;
    private long lastRank;
    private boolean closed;

    Taps(Leads leads) {
        this.leads = leads;
    }

    Leads leads() {
        return leads;
    }

    long nextRank() {
        return ++lastRank;
    }

    boolean isUncommitted() {
        return uncommitted;
    }

    /** The lowest limit that any partition has had. */
    int laneBytes() {
        return Math.max(1, leastMaxBytes);
    }

    void setUncommitted(boolean wanted) {
        if (uncommitted != wanted) {
            uncommitted = wanted;
            List.copyOf(byLog.values()).forEach(tap -> end(tap).forEach(unplaced::add));
        }
    }

    void want(Place place, FetchRequestData.FetchPartition asked) {
        place.offset = asked.fetchOffset();
        place.maxBytes = asked.partitionMaxBytes();
        leastMaxBytes =
                byLog.isEmpty() && unplaced.isEmpty() ? place.maxBytes : Math.min(leastMaxBytes, place.maxBytes);
        if (place.tap == null || place.cursor != place.offset || place.leaderEpoch() != asked.currentLeaderEpoch()) {
            place.expect(asked.currentLeaderEpoch());
            unplace(place);
        } else {
            unplaced.remove(place);
        }
    }

    /**
     * Its cursor has passed what it was sent. It is put back at the next fetch, unless the client has moved up to it.
     */
    void doubt(Place place) {
        unplaced.add(place);
    }

    void unplace(Place place) {
        drop(place);
        unplaced.add(place);
    }

    void drop(Place place) {
        unplaced.remove(place);
        if (place.tap != null) {
            place.tap.remove(place);
        }
    }

    /** Those that need a cursor, and now have none. */
    List<Place> takeUnplaced() {
        List<Place> taken = List.copyOf(unplaced);
        taken.forEach(this::drop);
        return taken;
    }

    /** Puts the place's cursor in a log, at {@link Place#cursor}. */
    void place(Place place, Route.Log log) {
        if (!closed) {
            byLog.computeIfAbsent(log, key -> new Tap(this, log)).add(place);
        }
    }

    void suspectNews(boolean evenIfPeeking) {
        byLog.values().forEach(tap -> tap.suspectNews(evenIfPeeking));
    }

    /** Those that have something to collect. */
    List<Tap> due() {
        return byLog.values().stream().filter(Tap::isDue).toList();
    }

    /** Runs {@code listener} once, when any is due. */
    void await(Runnable listener) {
        onNews = listener;
        List.copyOf(byLog.values()).forEach(Tap::peek);
    }

    void stopAwaiting() {
        onNews = () -> {};
    }

    void onNews() {
        Runnable listener = onNews;
        stopAwaiting();
        listener.run();
    }

    /** Returns the places that it had. */
    List<Place> end(Tap tap) {
        byLog.remove(tap.log(), tap);
        return tap.close();
    }

    void close() {
        closed = true;
        List.copyOf(byLog.values()).forEach(this::end);
    }
}
