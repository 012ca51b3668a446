package io.braid.internal.kafka.fetch;

import io.braid.internal.kafka.cluster.Partition;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Batches;
import io.braid.internal.protocol.message.Fetch;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A connection's place in one partition. */
final class Place extends Partition {
    private static final long UNKNOWN = -1;

    /** Where the client has last asked to read from. */
    long offset;

    int maxBytes;

    /** Lower ranks come first in a response, and so get what room there is. */
    long rank;

    /** The log that has its cursor, and where that stands. Without one it is to be placed. */
    @Nullable
    Tap tap;

    long cursor;

    long startOffset = UNKNOWN;
    long stableOffset = UNKNOWN;
    long endOffset = UNKNOWN;

    /** What has been gathered for the coming response. */
    @Nullable
    Batches batches;

    Place(Topic topic, int index, Predicate<String> allowed) {
        super(topic, index, allowed);
    }

    /** Returns whether that is news. */
    boolean take(Fetch.Mark mark) {
        // Only the log with the first span knows where such a lane starts.
        long start = route().spans(index()).size() > 1 ? 0 : mark.startOffset();
        boolean changed = start != startOffset || mark.stableOffset() != stableOffset || mark.endOffset() != endOffset;
        startOffset = start;
        stableOffset = mark.stableOffset();
        endOffset = mark.endOffset();
        return changed;
    }

    Batches batches() {
        if (batches == null) {
            batches = new Batches();
        }
        return batches;
    }

    /** Whether records or an error are sure to come, from a disk or after a check of the broker's. */
    boolean isOwed(boolean uncommitted) {
        return tap != null && (cursor < (uncommitted ? endOffset : stableOffset) || cursor > endOffset);
    }
}
