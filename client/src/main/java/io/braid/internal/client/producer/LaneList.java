package io.braid.internal.client.producer;

import org.jspecify.annotations.Nullable;

/** A queue of lanes, linked through the lanes themselves, each of which is in one list at most. */
final class LaneList {
    private @Nullable Lane first;
    private @Nullable Lane last;
    private int size;

    int size() {
        return size;
    }

    @Nullable
    Lane first() {
        return first;
    }

    /** Moves the lane here from any other list. It keeps its place if it is here already. */
    void add(Lane lane) {
        if (lane.list == this) {
            return;
        }
        leave(lane);
        lane.list = this;
        size++;
        lane.previous = last;
        if (last == null) {
            first = lane;
        } else {
            last.next = lane;
        }
        last = lane;
    }

    static void leave(Lane lane) {
        LaneList list = lane.list;
        if (list == null) {
            return;
        }
        if (lane.previous == null) {
            list.first = lane.next;
        } else {
            lane.previous.next = lane.next;
        }
        if (lane.next == null) {
            list.last = lane.previous;
        } else {
            lane.next.previous = lane.previous;
        }
        list.size--;
        lane.list = null;
        lane.previous = null;
        lane.next = null;
    }
}
