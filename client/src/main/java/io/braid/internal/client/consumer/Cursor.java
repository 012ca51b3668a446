package io.braid.internal.client.consumer;

import io.braid.client.LaneRange;
import io.braid.client.StreamLane;

/** How far one lane has been read. Owned by the polling thread, once the loop has handed it over. */
final class Cursor {
    final StreamLane lane;

    /** The same lane as the loop sees it. */
    final FetchLane fetched;

    /** The range that is read, which for most lanes is every offset. */
    final long firstOffset;

    final long endOffset;

    /** Whether its stream is read by name or pattern. */
    final boolean ofWholeStream;

    long position;
    boolean paused;
    boolean ended;

    /** Whether it is to be read from its earliest record, wherever that is by then, and none has been read. */
    boolean followsStart;

    /** The number of the last move that concerned this lane. What was delivered before it no longer counts. */
    long lastMove;

    Cursor(FetchLane fetched, LaneRange range, boolean ofWholeStream) {
        this.ofWholeStream = ofWholeStream;
        this.lane = range.lane();
        this.fetched = fetched;
        this.firstOffset = range.firstOffset();
        this.endOffset = range.endOffset();
        this.position = firstOffset;
    }
}
