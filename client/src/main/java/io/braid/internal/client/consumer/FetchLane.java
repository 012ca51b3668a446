package io.braid.internal.client.consumer;

import io.braid.client.StreamLane;
import io.braid.internal.protocol.message.Fetch;
import org.jspecify.annotations.Nullable;

/** How far one lane has been fetched. Owned by the loop. */
final class FetchLane {
    final StreamLane name;
    /** Where to fetch from, or {@link Fetch#REMOVE} while the lane is paused or has failed. */
    long offset = Fetch.REMOVE;

    @Nullable
    FetchSession session;
    /** The first fetch of its session whose answer counts for this lane. */
    int firstSequence;

    boolean resting;
    boolean troubled;
    long troubledSinceNanos;

    FetchLane(StreamLane name) {
        this.name = name;
    }
}
