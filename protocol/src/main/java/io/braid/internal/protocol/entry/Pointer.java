package io.braid.internal.protocol.entry;

import io.netty.buffer.ByteBuf;

/**
 * An entry of an index run: the last of what a lane has in one link, or in one run of the level below. A replica
 * indexes it like a chunk, so the same read finds either.
 *
 * <pre>
 *  0         the {@link Entry} header
 * 12  int32  group
 * 16  int64  lane id
 * 24  int64  place                of the link, or the last place of the run
 * 32  int64  highest timestamp
 * 40  int64  next offset
 * </pre>
 */
public record Pointer(int group, long laneId, long place, long highestTimestamp, long nextOffset) {
    public static final int BYTES = 48;

    public static Pointer read(ByteBuf buffer, int entry) {
        ByteBuf body = Entry.body(buffer, entry);
        return new Pointer(body.readInt(), body.readLong(), body.readLong(), body.readLong(), body.readLong());
    }

    public void write(ByteBuf out, EntryChecksum checksum) {
        int entry = out.writerIndex();
        out.writeZero(Entry.HEADER_BYTES).writeInt(group).writeLong(laneId).writeLong(place);
        out.writeLong(highestTimestamp).writeLong(nextOffset);
        Entry.setHeader(out, entry, Entry.POINTER, Entry.HEADER_BYTES, BYTES);
        checksum.seal(out, entry);
    }
}
