package io.braid.internal.broker.index;

import io.braid.internal.protocol.message.IndexRun;
import io.braid.internal.protocol.message.VirtualSegment;
import org.jspecify.annotations.Nullable;

/** What a new run points at: a link, or else {@code run}, with the places for which it answers. */
record Source(
        VirtualSegment segment,
        long firstPlace,
        long lastPlace,
        @Nullable IndexRun run) {
    int level() {
        return run == null ? 0 : run.level();
    }
}
