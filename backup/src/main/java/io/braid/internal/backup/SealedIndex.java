package io.braid.internal.backup;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.function.IntPredicate;

/**
 * The index of a sealed replica, searched in the form that it has on disk: a row for each chunk, sorted by lane and
 * then by position.
 *
 * <pre>
 *  0  int64  lane id              24  int32  position
 *  8  int64  next offset          28  int32  length
 * 16  int64  highest timestamp
 * </pre>
 */
final class SealedIndex implements ReplicaIndex {
    static final int ROW_BYTES = 32;

    private static final int NEXT_OFFSET = 8;
    private static final int HIGHEST_TIMESTAMP = 16;
    private static final int POSITION = 24;
    private static final int LENGTH = 28;

    private final ByteBuffer rows;

    /** @param rows on the heap, from index 0 to its limit, and never changed again */
    SealedIndex(ByteBuffer rows) {
        this.rows = rows;
    }

    int bytes() {
        return rows.limit();
    }

    ByteBuf encoded() {
        return Unpooled.wrappedBuffer(rows);
    }

    @Override
    public void select(LaneSelection selection) {
        long laneId = selection.laneId();
        int first = search(0, row -> rows.getLong(row) < laneId);
        int wanted = search(first, row -> rows.getLong(row) == laneId && skips(selection, row));
        selection.skip((wanted - first) / ROW_BYTES);
        int row = wanted;
        while (row < bytes()
                && rows.getLong(row) == laneId
                && selection.take(rows.getInt(row + POSITION), rows.getInt(row + LENGTH))) {
            row += ROW_BYTES;
        }
    }

    private boolean skips(LaneSelection selection, int row) {
        return selection.skips(
                rows.getLong(row + NEXT_OFFSET),
                rows.getLong(row + HIGHEST_TIMESTAMP),
                rows.getInt(row + POSITION),
                rows.getInt(row + LENGTH));
    }

    /** The first row from {@code start} on that is not {@code before}. Rows are known by the index of their bytes. */
    private int search(int start, IntPredicate before) {
        int low = start / ROW_BYTES;
        int high = bytes() / ROW_BYTES;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (before.test(middle * ROW_BYTES)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low * ROW_BYTES;
    }

    /** Takes rows in their sorted order. */
    static final class Builder {
        private final ByteBuffer rows;

        Builder(int maxRows) {
            rows = ByteBuffer.allocate(maxRows * ROW_BYTES);
        }

        void add(long laneId, long nextOffset, long highestTimestamp, int position, int length) {
            rows.putLong(laneId)
                    .putLong(nextOffset)
                    .putLong(highestTimestamp)
                    .putInt(position)
                    .putInt(length);
        }

        SealedIndex build() {
            return new SealedIndex(rows.flip());
        }
    }
}
