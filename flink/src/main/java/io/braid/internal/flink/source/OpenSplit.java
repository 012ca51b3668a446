package io.braid.internal.flink.source;

import io.braid.client.StreamLane;
import java.util.concurrent.atomic.AtomicLong;

/** A split that a reader has. Owned by the task's thread, but any thread may ask how much of it is left. */
final class OpenSplit {
    final LaneSplit split;
    final String id;

    /** Whether the consumer has its lane. Until then it waits for a lookup, or behind another split of that lane. */
    boolean reading;

    boolean paused;
    boolean followsStart;

    private final AtomicLong offset;

    OpenSplit(LaneSplit split) {
        this.split = split;
        this.id = split.splitId();
        this.followsStart = split.followsStart();
        this.offset = new AtomicLong(split.offset());
    }

    StreamLane lane() {
        return split.lane();
    }

    long offset() {
        return offset.get();
    }

    void moveTo(long position) {
        offset.lazySet(position);
    }

    long recordsBefore(long endOffset) {
        return Math.max(0, Math.min(endOffset, split.stopOffset()) - offset());
    }
}
