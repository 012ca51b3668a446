package io.braid.internal.client.consumer;

import io.braid.client.StreamLane;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The lanes that a consumer's user knows of, and how many of them have ended. Owned by the polling thread. */
final class Cursors {
    private final Map<StreamLane, Cursor> byLane = new LinkedHashMap<>();
    private final Set<StreamLane> ended = new LinkedHashSet<>();
    private final boolean endless;

    private @Nullable List<StreamLane> lanes;

    /** {@code endless} says that lanes may always be added. */
    Cursors(boolean endless) {
        this.endless = endless;
    }

    void add(Cursor cursor) {
        byLane.put(cursor.lane, cursor);
        lanes = null;
        moveTo(cursor, cursor.position);
    }

    void remove(Cursor cursor) {
        setEnded(cursor, false);
        byLane.remove(cursor.lane);
        lanes = null;
    }

    Cursor get(StreamLane lane) {
        Cursor cursor = byLane.get(lane);
        if (cursor == null) {
            throw new IllegalArgumentException("This consumer does not read " + lane + ". Choose among its lanes().");
        }
        return cursor;
    }

    void checkAbsent(StreamLane lane) {
        if (byLane.containsKey(lane)) {
            throw new IllegalArgumentException("This consumer reads " + lane + " already. Remove it first.");
        }
    }

    Collection<Cursor> all() {
        return byLane.values();
    }

    List<StreamLane> lanes() {
        if (lanes == null) {
            lanes = List.copyOf(byLane.keySet());
        }
        return lanes;
    }

    /** Stops at the end of the lane's range. */
    void moveTo(Cursor cursor, long position) {
        cursor.position = Math.min(position, cursor.endOffset);
        setEnded(cursor, position >= cursor.endOffset);
    }

    void setEnded(Cursor cursor, boolean hasEnded) {
        if (cursor.ended != hasEnded) {
            cursor.ended = hasEnded;
            if (hasEnded) {
                ended.add(cursor.lane);
            } else {
                ended.remove(cursor.lane);
            }
        }
    }

    boolean haveEnded() {
        return !endless && ended.size() == byLane.size();
    }

    int endedCount() {
        return ended.size();
    }

    List<StreamLane> endedLanes() {
        return List.copyOf(ended);
    }
}
