package io.braid.internal.backup;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ReadLane;
import org.agrona.collections.IntArrayList;

/** The chunks that answer one {@link ReadLane}, as runs of adjacent ones. */
final class LaneSelection {
    private final ReadLane request;
    private final int maxBytes;
    private final IntArrayList positions = new IntArrayList();
    private final IntArrayList lengths = new IntArrayList();
    private int skipped;
    private int bytes;
    private int end = -1;

    LaneSelection(ReadLane request) {
        this.request = request;
        this.maxBytes = Math.min(request.maxBytes(), Limits.MAX_READ_BYTES);
    }

    long laneId() {
        return request.laneId();
    }

    /** Whether a chunk counts, and comes before those asked for. Along a lane this turns false once and for all. */
    boolean skips(long nextOffset, long highestTimestamp, int position, int length) {
        return length <= request.limit() - position
                && (nextOffset <= request.offset() || highestTimestamp < request.timestamp());
    }

    void skip(int chunks) {
        skipped += chunks;
    }

    /** Takes the lane's next chunk, or returns false when it lies past the limit or does not fit. */
    boolean take(int position, int length) {
        if (length > request.limit() - position || (bytes > 0 && length > maxBytes - bytes)) {
            return false;
        }
        if (position == end) {
            lengths.setInt(runs() - 1, length(runs() - 1) + length);
        } else {
            positions.addInt(position);
            lengths.addInt(length);
        }
        end = position + length;
        bytes += length;
        return true;
    }

    int skipped() {
        return skipped;
    }

    int bytes() {
        return bytes;
    }

    int runs() {
        return positions.size();
    }

    int position(int run) {
        return positions.getInt(run);
    }

    /** Where the byte that is {@code offset} into the selection lies in the replica. */
    int positionOf(int offset) {
        int run = 0;
        int rest = offset;
        while (rest >= length(run)) {
            rest -= length(run++);
        }
        return position(run) + rest;
    }

    int length(int run) {
        return lengths.getInt(run);
    }
}
