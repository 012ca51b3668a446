package io.braid.internal.client.consumer;

import io.braid.client.LaneRange;
import io.braid.client.StreamLane;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.message.Fetch;
import org.jspecify.annotations.Nullable;

/** How far one lane has been fetched. Owned by the loop. */
final class FetchLane {
    final StreamLane name;
    final long id;

    /** The same lane as the polling thread sees it. The loop reads only its final fields. */
    final Cursor cursor;

    ReadStream stream;

    /** Its place among the lanes of {@link #stream}. */
    int index;

    /** Where to fetch from, or {@link Fetch#REMOVE} while the lane is paused, or has ended or failed. */
    long offset = Fetch.REMOVE;

    @Nullable
    FetchSession session;

    /** The first fetch of its session whose answer counts for this lane. */
    int firstSequence;

    boolean followsStart;

    /** The search for its end that it waits for, having fallen behind its start. */
    @Nullable
    Object reset;

    boolean resting;
    boolean troubled;
    long troubledSinceNanos;

    FetchLane(ReadStream stream, LaneRange range) {
        this.name = range.lane();
        this.id = stream.route.laneId(name);
        this.stream = stream;
        this.cursor = new Cursor(this, range, stream.whole);
    }

    /** The log that has its next offset. */
    Route.Log log() {
        return stream.route.log(name, offset);
    }
}
