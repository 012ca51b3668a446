package io.braid.internal.protocol.entry;

/**
 * Names a lane in one {@code long}: the stream's id in the high 44 bits, and the lane's index in the low 20.
 *
 * <p>The index is {@code lane * streamlets + streamlet}. It stays valid when streamlets are added, because only a
 * stream with one lane per streamlet can grow.
 */
public final class LaneId {
    private static final int INDEX_BITS = 20;

    private LaneId() {}

    public static long of(long streamId, int index) {
        return streamId << INDEX_BITS | index;
    }

    public static long streamId(long laneId) {
        return laneId >>> INDEX_BITS;
    }

    public static int index(long laneId) {
        return (int) (laneId & ((1 << INDEX_BITS) - 1));
    }

    public static String describe(long laneId) {
        return "lane " + index(laneId) + " of stream #" + streamId(laneId);
    }
}
