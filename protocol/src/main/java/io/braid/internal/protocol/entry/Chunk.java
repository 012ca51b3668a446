package io.braid.internal.protocol.entry;

import io.netty.buffer.ByteBuf;

/**
 * A chunk's envelope, read and written in place. A {@link Batch} follows it.
 *
 * <pre>
 *  0         the {@link Entry} header
 * 12  int32  group                the group's number within the lane; the broker stamps it
 * 16  int64  lane id              see {@link LaneId}
 * 24  int64  broker time          epoch milliseconds at which the broker took the chunk
 * 32  int64  highest timestamp    of the lane's records up to and including this chunk; the broker stamps it
 * 40  int32  lowest unacknowledged sequence of this producer on this lane, or {@link #FROM_KAFKA}
 * 44  int64  transaction        its number among the producer's, or {@link #NO_TRANSACTION}
 * </pre>
 *
 * The highest timestamp never falls within a lane, so a seek by time is a binary search like a seek by offset.
 */
public final class Chunk {
    public static final int ENVELOPE_BYTES = 52;
    public static final int MIN_BYTES = ENVELOPE_BYTES + Batch.HEADER_BYTES;

    public static final long NO_TRANSACTION = 0;

    /** In place of the lowest unacknowledged sequence, which Kafka's producers do not state. */
    public static final int FROM_KAFKA = -1;

    private static final int GROUP = 12;
    private static final int LANE_ID = 16;
    private static final int BROKER_TIME = 24;
    private static final int HIGHEST_TIMESTAMP = 32;
    private static final int LOWEST_UNACKNOWLEDGED = 40;
    private static final int TRANSACTION = 44;

    private Chunk() {}

    /** Where the chunk's batch starts in {@code buffer}. */
    public static int batch(ByteBuf buffer, int chunk) {
        return chunk + Entry.headerLength(buffer, chunk);
    }

    public static int group(ByteBuf buffer, int chunk) {
        return buffer.getInt(chunk + GROUP);
    }

    public static long laneId(ByteBuf buffer, int chunk) {
        return buffer.getLong(chunk + LANE_ID);
    }

    public static long brokerTimeMillis(ByteBuf buffer, int chunk) {
        return buffer.getLong(chunk + BROKER_TIME);
    }

    public static long highestTimestamp(ByteBuf buffer, int chunk) {
        return buffer.getLong(chunk + HIGHEST_TIMESTAMP);
    }

    public static int lowestUnacknowledged(ByteBuf buffer, int chunk) {
        return buffer.getInt(chunk + LOWEST_UNACKNOWLEDGED);
    }

    /** Whether Kafka's rules for sequences and sizes apply to it. */
    public static boolean isFromKafka(ByteBuf buffer, int chunk) {
        return lowestUnacknowledged(buffer, chunk) == FROM_KAFKA;
    }

    public static long transaction(ByteBuf buffer, int chunk) {
        return buffer.getLong(chunk + TRANSACTION);
    }

    public static long producerId(ByteBuf buffer, int chunk) {
        return Batch.producerId(buffer, batch(buffer, chunk));
    }

    public static long baseOffset(ByteBuf buffer, int chunk) {
        return Batch.baseOffset(buffer, batch(buffer, chunk));
    }

    /** The offset after the chunk's last record. */
    public static long nextOffset(ByteBuf buffer, int chunk) {
        int batch = batch(buffer, chunk);
        return Batch.baseOffset(buffer, batch) + Batch.lastOffsetDelta(buffer, batch) + 1;
    }

    /** The producer's part of the envelope. It must be followed by {@link EntryChecksum#seal}. */
    public static void address(
            ByteBuf buffer, int chunk, int length, long laneId, int lowestUnacknowledged, long transaction) {
        Entry.setHeader(buffer, chunk, Entry.CHUNK, ENVELOPE_BYTES, length);
        buffer.setInt(chunk + GROUP, 0);
        buffer.setLong(chunk + LANE_ID, laneId);
        buffer.setLong(chunk + BROKER_TIME, 0);
        buffer.setLong(chunk + HIGHEST_TIMESTAMP, 0);
        buffer.setInt(chunk + LOWEST_UNACKNOWLEDGED, lowestUnacknowledged);
        buffer.setLong(chunk + TRANSACTION, transaction);
    }

    /** The broker's part of the envelope. It must be followed by {@link EntryChecksum#seal}. */
    public static void stamp(ByteBuf buffer, int chunk, int group, long brokerTimeMillis, long highestTimestamp) {
        buffer.setInt(chunk + GROUP, group);
        buffer.setLong(chunk + BROKER_TIME, brokerTimeMillis);
        buffer.setLong(chunk + HIGHEST_TIMESTAMP, highestTimestamp);
    }
}
