package io.braid.internal.backup;

import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.Pointer;
import io.braid.internal.protocol.entry.SegmentStart;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** What an index needs to know of the intact entries at the start of a buffer. It does not refer to the buffer. */
final class Entries {
    /** The lane of an entry that is neither a chunk nor a pointer. */
    static final long NO_LANE = -1;

    private static final int ROW = 6;

    private static final int FIRST_ROWS = 4;

    /** A few tiny entries may come before a huge one. */
    private static final int MOST_GUESSED_ROWS = 2048;

    private final int offeredBytes;
    private long[] rows;
    private int count;
    private int bytes;
    private boolean hasChunks;
    private @Nullable SegmentStart start;
    private @Nullable String fault;

    private Entries(int offeredBytes) {
        this.offeredBytes = offeredBytes;
        rows = new long[ROW * Math.min(offeredBytes / 1024 + 1, FIRST_ROWS)];
    }

    /** Verifies the readable entries of {@code buffer}, up to the first that is not intact. */
    static Entries verify(ByteBuf buffer, EntryChecksum checksum) {
        return verify(buffer, buffer.nioBuffers(), checksum);
    }

    /**
     * Works on one of the buffer's {@code parts} at a time, where entries lie within them: a checksum over a composite
     * costs in proportion to its components, and one over a slice allocates.
     */
    static Entries verify(ByteBuf buffer, ByteBuffer[] parts, EntryChecksum checksum) {
        Entries entries = new Entries(buffer.readableBytes());
        int partStart = 0;
        for (ByteBuffer part : parts) {
            int partBytes = part.remaining();
            ByteBuf view = Unpooled.wrappedBuffer(part);
            while (entries.fault == null && entries.bytes < partStart + partBytes) {
                int entry = entries.bytes - partStart;
                if (partBytes - entry >= Entry.HEADER_BYTES && Entry.length(view, entry) <= partBytes - entry) {
                    entries.add(view, entry, partBytes, checksum);
                } else {
                    entries.add(buffer, buffer.readerIndex() + entries.bytes, buffer.writerIndex(), checksum);
                }
            }
            partStart += partBytes;
        }
        return entries;
    }

    /** Of an intact entry. */
    static long laneOf(ByteBuf buffer, int entry) {
        if (Entry.type(buffer, entry) == Entry.CHUNK) {
            return Chunk.laneId(buffer, entry);
        }
        return isPointer(buffer, entry) ? Pointer.read(buffer, entry).laneId() : NO_LANE;
    }

    boolean hasChunks() {
        return hasChunks;
    }

    int count() {
        return count;
    }

    int bytes() {
        return bytes;
    }

    /** Why the bytes after these entries are not an intact entry, or null when there are none. */
    @Nullable
    String fault() {
        return fault;
    }

    /** The first entry, if it starts that segment. */
    @Nullable
    SegmentStart startOf(long segmentId) {
        return start != null && start.segmentId() == segmentId ? start : null;
    }

    long laneId(int entry) {
        return rows[ROW * entry];
    }

    long nextOffset(int entry) {
        return rows[ROW * entry + 1];
    }

    long highestTimestamp(int entry) {
        return rows[ROW * entry + 2];
    }

    int checksum(int entry) {
        return (int) (rows[ROW * entry + 3] >> Integer.SIZE);
    }

    int length(int entry) {
        return (int) rows[ROW * entry + 3];
    }

    long brokerTimeMillis(int entry) {
        return rows[ROW * entry + 4];
    }

    int group(int entry) {
        return (int) rows[ROW * entry + 5];
    }

    private static boolean isPointer(ByteBuf buffer, int entry) {
        return Entry.type(buffer, entry) == Entry.POINTER
                && Entry.length(buffer, entry) - Entry.headerLength(buffer, entry)
                        >= Pointer.BYTES - Entry.HEADER_BYTES;
    }

    /** As if the entries to come were a little smaller than those so far, and at least a quarter more than those. */
    private int expectedCount() {
        long alike = (long) (count - 1) * offeredBytes / bytes * 17 / 16;
        return (int) Math.max(count + count / 4, Math.min(alike, count + MOST_GUESSED_ROWS));
    }

    private void add(ByteBuf buffer, int entry, int limit, EntryChecksum checksum) {
        fault = checksum.fault(buffer, entry, limit);
        if (fault != null) {
            return;
        }
        int row = ROW * count++;
        if (row == rows.length) {
            rows = Arrays.copyOf(rows, ROW * expectedCount());
        }
        int length = Entry.length(buffer, entry);
        byte type = Entry.type(buffer, entry);
        if (type == Entry.CHUNK) {
            rows[row] = Chunk.laneId(buffer, entry);
            rows[row + 1] = Chunk.nextOffset(buffer, entry);
            rows[row + 2] = Chunk.highestTimestamp(buffer, entry);
            rows[row + 4] = Chunk.brokerTimeMillis(buffer, entry);
            rows[row + 5] = Chunk.group(buffer, entry);
            hasChunks = true;
        } else if (isPointer(buffer, entry)) {
            Pointer pointer = Pointer.read(buffer, entry);
            rows[row] = pointer.laneId();
            rows[row + 1] = pointer.nextOffset();
            rows[row + 2] = pointer.highestTimestamp();
            rows[row + 5] = pointer.group();
        } else {
            rows[row] = NO_LANE;
        }
        rows[row + 3] = (long) Entry.checksum(buffer, entry) << Integer.SIZE | length;
        if (row == 0
                && type == Entry.SEGMENT_START
                && length - Entry.headerLength(buffer, entry) >= SegmentStart.BYTES - Entry.HEADER_BYTES) {
            start = SegmentStart.read(buffer, entry);
        }
        bytes += length;
    }
}
