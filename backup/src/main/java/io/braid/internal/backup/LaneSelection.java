package io.braid.internal.backup;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ReadLane;

/** The chunks or pointers that answer one {@link ReadLane}. */
final class LaneSelection {
    private final ReadLane request;
    private final int maxBytes;
    private final Runs runs = new Runs();
    private int skipped;

    LaneSelection(ReadLane request) {
        this.request = request;
        this.maxBytes = Math.min(request.maxBytes(), Limits.MAX_READ_BYTES);
    }

    long laneId() {
        return request.laneId();
    }

    /** Whether a chunk counts, and comes before those asked for. Along a lane this turns false once and for all. */
    boolean skips(long nextOffset, long highestTimestamp, int group, int end) {
        return end <= request.limit()
                && (nextOffset <= request.offset()
                        || highestTimestamp < request.timestamp()
                        || group < request.group());
    }

    void skip(int chunks) {
        skipped += chunks;
    }

    /** Takes the lane's next chunk, or returns false when it lies past the limit or does not fit. */
    boolean take(int position, int length) {
        if (length > request.limit() - position || (runs.bytes() > 0 && length > maxBytes - runs.bytes())) {
            return false;
        }
        runs.add(position, length);
        return true;
    }

    int skipped() {
        return skipped;
    }

    Runs runs() {
        return runs;
    }
}
