package io.braid.internal.protocol.entry;

import io.netty.buffer.ByteBuf;

/**
 * The first entry of a virtual segment. It names the log's last segment before it that holds anything, and that
 * segment's sealed length: bytes past that length never count, and every segment between the two is empty.
 *
 * <pre>
 *  0         the {@link Entry} header
 * 12  int64  segment id
 * 20  int64  predecessor's id, or 0 when the broker has written no earlier segment in this epoch
 * 28  int32  predecessor's sealed length
 * </pre>
 */
public record SegmentStart(long segmentId, long predecessorId, int predecessorLength) {
    public static final int BYTES = Entry.HEADER_BYTES + 20;

    public static SegmentStart read(ByteBuf buffer, int entry) {
        ByteBuf body = Entry.body(buffer, entry);
        return new SegmentStart(body.readLong(), body.readLong(), body.readInt());
    }

    public void write(ByteBuf out, EntryChecksum checksum) {
        int entry = out.writerIndex();
        out.writeZero(Entry.HEADER_BYTES);
        out.writeLong(segmentId).writeLong(predecessorId).writeInt(predecessorLength);
        Entry.setHeader(out, entry, Entry.SEGMENT_START, Entry.HEADER_BYTES, BYTES);
        checksum.seal(out, entry);
    }
}
