package io.braid.internal.protocol.entry;

import io.netty.buffer.ByteBuf;

/**
 * The header that starts every log entry, read and written in place. All numbers are big-endian.
 *
 * <pre>
 *  0  int32  checksum       see {@link EntryChecksum}
 *  4  int32  length         of the whole entry, this header included
 *  8  int8   type
 *  9  int8   flags
 * 10  int16  header length  where the body starts; a type may extend the header
 * </pre>
 */
public final class Entry {
    public static final int HEADER_BYTES = 12;

    /** The largest entry: a 32 MiB record, the highest that the record limit can be set to, and its framing. */
    public static final int MAX_BYTES = 33 << 20;

    /** A producer's batch: see {@link Chunk}. */
    public static final byte CHUNK = 1;

    /** The first entry of a virtual segment: see {@link SegmentStart}. */
    public static final byte SEGMENT_START = 2;

    /** One slice of a checkpoint. */
    public static final byte CHECKPOINT = 3;

    /** Found only in index runs: see {@link Pointer}. */
    public static final byte POINTER = 4;

    /** The outcomes of some transactions, for all lanes of the log. */
    public static final byte DECISIONS = 5;

    /** A change to a consumer group, or a part of one in a checkpoint. */
    public static final byte CONSUMER_GROUP = 6;

    /** A reader that does not know the entry's type may skip it. Without this flag it must refuse the log. */
    public static final byte OPTIONAL = 1;

    static final int CHECKSUM = 0;
    static final int LENGTH = 4;
    private static final int TYPE = 8;
    private static final int FLAGS = 9;
    private static final int HEADER_LENGTH = 10;

    private Entry() {}

    public static int checksum(ByteBuf buffer, int entry) {
        return buffer.getInt(entry + CHECKSUM);
    }

    public static int length(ByteBuf buffer, int entry) {
        return buffer.getInt(entry + LENGTH);
    }

    public static byte type(ByteBuf buffer, int entry) {
        return buffer.getByte(entry + TYPE);
    }

    public static byte flags(ByteBuf buffer, int entry) {
        return buffer.getByte(entry + FLAGS);
    }

    public static int headerLength(ByteBuf buffer, int entry) {
        return buffer.getUnsignedShort(entry + HEADER_LENGTH);
    }

    /** A view of the entry's body that lives as long as {@code buffer}. */
    public static ByteBuf body(ByteBuf buffer, int entry) {
        int headerLength = headerLength(buffer, entry);
        return buffer.slice(entry + headerLength, length(buffer, entry) - headerLength);
    }

    /** Writes every field but the checksum, with no flags. */
    public static void setHeader(ByteBuf buffer, int entry, byte type, int headerLength, int length) {
        buffer.setInt(entry + LENGTH, length);
        buffer.setByte(entry + TYPE, type);
        buffer.setByte(entry + FLAGS, 0);
        buffer.setShort(entry + HEADER_LENGTH, headerLength);
    }
}
