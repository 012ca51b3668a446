package io.braid.internal.client.consumer;

import io.braid.client.Position;
import io.braid.client.StreamLane;

/** How far one lane has been read. Owned by the polling thread. */
final class Cursor {
    final StreamLane lane;
    /** The same lane as the loop sees it. */
    final FetchLane fetched;

    long position;
    boolean paused;
    /** The number of the last move that concerned this lane. What was delivered before it no longer counts. */
    long lastMove;

    Cursor(Position start) {
        this.lane = start.streamLane();
        this.position = start.offset();
        this.fetched = new FetchLane(lane);
    }
}
