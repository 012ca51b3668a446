package io.braid.internal.protocol.entry;

import io.netty.buffer.ByteBuf;

/**
 * The rows of a replica's index, one for each chunk or pointer, read in place. {@code row} is an index of the buffer.
 *
 * <pre>
 *  0  int64  lane id
 *  8  int64  next offset
 * 16  int64  highest timestamp
 * 24  int64  broker time          0 for a pointer
 * 32  int32  group
 * 36  int32  position
 * 40  int32  length
 * </pre>
 */
public final class Rows {
    public static final int BYTES = 44;

    private static final int LANE_ID = 0;
    private static final int NEXT_OFFSET = 8;
    private static final int HIGHEST_TIMESTAMP = 16;
    private static final int BROKER_TIME = 24;
    private static final int GROUP = 32;
    private static final int POSITION = 36;
    private static final int LENGTH = 40;

    private Rows() {}

    public static long laneId(ByteBuf rows, int row) {
        return rows.getLong(row + LANE_ID);
    }

    public static long nextOffset(ByteBuf rows, int row) {
        return rows.getLong(row + NEXT_OFFSET);
    }

    public static long highestTimestamp(ByteBuf rows, int row) {
        return rows.getLong(row + HIGHEST_TIMESTAMP);
    }

    public static long brokerTimeMillis(ByteBuf rows, int row) {
        return rows.getLong(row + BROKER_TIME);
    }

    public static int group(ByteBuf rows, int row) {
        return rows.getInt(row + GROUP);
    }

    public static int position(ByteBuf rows, int row) {
        return rows.getInt(row + POSITION);
    }

    public static int length(ByteBuf rows, int row) {
        return rows.getInt(row + LENGTH);
    }
}
