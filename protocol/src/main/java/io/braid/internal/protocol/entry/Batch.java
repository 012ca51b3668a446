package io.braid.internal.protocol.entry;

import io.netty.buffer.ByteBuf;

/**
 * The header of a Kafka record batch, version 2, read and written in place.
 *
 * <pre>
 *  0  int64  base offset          27  int64  base timestamp
 *  8  int32  length of the rest   35  int64  highest timestamp
 * 12  int32  leader epoch         43  int64  producer id
 * 16  int8   magic, 2             51  int16  producer epoch
 * 17  int32  CRC32C from byte 21  53  int32  base sequence
 * 21  int16  attributes           57  int32  record count
 * 23  int32  last offset delta    61         records, compressed together
 * </pre>
 */
public final class Batch {
    public static final int HEADER_BYTES = 61;
    public static final byte VERSION = 2;

    public static final int BASE_OFFSET = 0;
    public static final int LENGTH = 8;
    public static final int LEADER_EPOCH = 12;
    public static final int MAGIC = 16;
    public static final int CHECKSUM = 17;
    public static final int ATTRIBUTES = 21;
    public static final int LAST_OFFSET_DELTA = 23;
    public static final int BASE_TIMESTAMP = 27;
    public static final int MAX_TIMESTAMP = 35;
    public static final int PRODUCER_ID = 43;
    public static final int PRODUCER_EPOCH = 51;
    public static final int BASE_SEQUENCE = 53;
    public static final int RECORD_COUNT = 57;

    /** Of the attributes: every record's timestamp is the batch's highest, which a broker has set. */
    public static final int APPEND_TIME = 0x08;

    public static final int TRANSACTIONAL = 0x10;

    private Batch() {}

    public static int attributes(ByteBuf buffer, int batch) {
        return buffer.getShort(batch + ATTRIBUTES);
    }

    public static int producerEpoch(ByteBuf buffer, int batch) {
        return buffer.getShort(batch + PRODUCER_EPOCH);
    }

    public static long baseOffset(ByteBuf buffer, int batch) {
        return buffer.getLong(batch + BASE_OFFSET);
    }

    public static int lastOffsetDelta(ByteBuf buffer, int batch) {
        return buffer.getInt(batch + LAST_OFFSET_DELTA);
    }

    public static long producerId(ByteBuf buffer, int batch) {
        return buffer.getLong(batch + PRODUCER_ID);
    }

    public static int baseSequence(ByteBuf buffer, int batch) {
        return buffer.getInt(batch + BASE_SEQUENCE);
    }

    public static int recordCount(ByteBuf buffer, int batch) {
        return buffer.getInt(batch + RECORD_COUNT);
    }

    /** Sets the two fields that lie outside the batch's checksum. */
    public static void stamp(ByteBuf buffer, int batch, long baseOffset, int leaderEpoch) {
        buffer.setLong(batch + BASE_OFFSET, baseOffset);
        buffer.setInt(batch + LEADER_EPOCH, leaderEpoch);
    }
}
