package io.braid.internal.client.consumer;

import io.braid.client.StreamDeletedException;
import io.braid.internal.client.cluster.Route;
import java.util.ArrayList;
import java.util.List;

/** A stream of which a consumer reads lanes. Owned by the loop. */
final class ReadStream {
    /** Whether every lane is read, also those that are added later. */
    final boolean whole;

    /** Whether only a pattern asks for it, so that its deletion is no error. */
    final boolean mayVanish;

    final List<FetchLane> lanes = new ArrayList<>(1);

    Route route;
    boolean vanished;

    ReadStream(Route route, boolean whole, boolean mayVanish) {
        this.route = route;
        this.whole = whole;
        this.mayVanish = mayVanish;
    }

    StreamDeletedException deletion() {
        return new StreamDeletedException(name(), route.stream().streamId());
    }

    String name() {
        return route.stream().name();
    }
}
