package io.braid.internal.broker.clean;

import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.Rows;
import io.braid.internal.protocol.message.ReadRanges;
import io.braid.internal.protocol.message.VirtualSegment;
import io.netty.buffer.ByteBuf;
import java.util.stream.IntStream;
import org.agrona.collections.IntArrayList;
import org.agrona.collections.LongArrayList;

/** The chunks of one link that are kept, in order of lane, and how far a rewrite has got through them. */
final class KeptRows {
    final VirtualSegment link;
    private final LongArrayList laneIds = new LongArrayList();
    private final LongArrayList nextOffsets = new LongArrayList();
    private final IntArrayList positions = new IntArrayList();
    private final IntArrayList lengths = new IntArrayList();

    /** The rows from {@code copied} to {@code taken} are in the batch that is under way. */
    private int copied;

    private int taken;

    KeptRows(VirtualSegment link) {
        this.link = link;
    }

    void add(ByteBuf rows, int row) {
        laneIds.addLong(Rows.laneId(rows, row));
        nextOffsets.addLong(Rows.nextOffset(rows, row));
        positions.addInt(Rows.position(rows, row));
        lengths.addInt(Rows.length(rows, row));
    }

    boolean hasNext() {
        return taken < laneIds.size();
    }

    long nextLaneId() {
        return laneIds.getLong(taken);
    }

    int nextLength() {
        return lengths.getInt(taken);
    }

    void take() {
        taken++;
    }

    ReadRanges readTaken(int logId) {
        return new ReadRanges(
                logId,
                link.segmentId(),
                IntStream.range(copied, taken).map(positions::getInt).toArray(),
                IntStream.range(copied, taken).map(lengths::getInt).toArray());
    }

    /** Moves the next chunk that was read to {@code out}. Returns false when it is not the one that its row names. */
    boolean copy(ByteBuf chunks, ByteBuf out) {
        int chunk = chunks.readerIndex();
        int length = lengths.getInt(copied);
        boolean matches = chunks.readableBytes() >= length
                && Entry.length(chunks, chunk) == length
                && Chunk.laneId(chunks, chunk) == laneIds.getLong(copied)
                && Chunk.nextOffset(chunks, chunk) == nextOffsets.getLong(copied);
        if (matches) {
            out.writeBytes(chunks, length);
            copied++;
        }
        return matches;
    }
}
