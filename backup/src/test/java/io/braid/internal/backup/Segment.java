package io.braid.internal.backup;

import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.Pointer;
import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.Replicate;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The entries of a virtual segment as a broker would send them. Entry 0 starts it. */
final class Segment {
    static final int LOG = 3;
    static final int PREDECESSOR_LENGTH = 777;

    final int logId;
    final long id;
    private final ByteBuf bytes = Unpooled.buffer();
    private final List<Integer> positions = new ArrayList<>(List.of(0));
    private final Map<Long, Long> nextOffsets = new HashMap<>();

    Segment(int logId, long id) {
        this.logId = logId;
        this.id = id;
        new SegmentStart(id, id - 1, PREDECESSOR_LENGTH).write(bytes, new EntryChecksum());
        positions.add(bytes.writerIndex());
    }

    /** One chunk of lane 1 for each value. */
    static Segment of(long id, String... values) {
        Segment segment = new Segment(LOG, id);
        Stream.of(values).forEach(value -> segment.chunk(1, value));
        return segment;
    }

    /** Its timestamp is ten times its first offset, its broker time 1000 more, and its group a third of that offset. */
    Segment chunk(long laneId, String... values) {
        long offset = nextOffsets.merge(laneId, (long) values.length, Long::sum) - values.length;
        ByteBuf chunk = TestChunks.stored(laneId, offset, 10 * offset, values);
        Chunk.stamp(chunk, 0, (int) (offset / 3), 1000 + 10 * offset, 10 * offset);
        new EntryChecksum().seal(chunk, 0);
        bytes.writeBytes(chunk);
        positions.add(bytes.writerIndex());
        return this;
    }

    Segment pointer(Pointer pointer) {
        pointer.write(bytes, new EntryChecksum());
        positions.add(bytes.writerIndex());
        return this;
    }

    Segment checkpoint(int bodyBytes) {
        int entry = bytes.writerIndex();
        bytes.writeZero(Entry.HEADER_BYTES + bodyBytes);
        Entry.setHeader(bytes, entry, Entry.CHECKPOINT, Entry.HEADER_BYTES, Entry.HEADER_BYTES + bodyBytes);
        new EntryChecksum().seal(bytes, entry);
        positions.add(bytes.writerIndex());
        return this;
    }

    int count() {
        return positions.size() - 1;
    }

    int position(int entry) {
        return positions.get(entry);
    }

    int length() {
        return bytes.writerIndex();
    }

    ByteBuf entries(int from, int to) {
        return Unpooled.copiedBuffer(bytes.slice(position(from), position(to) - position(from)));
    }

    ByteBuf entries() {
        return entries(0, count());
    }

    String file(boolean sealed) {
        return new ReplicaId(logId, id).fileName(sealed);
    }

    Replicate write(int epoch, int from, boolean sync, boolean settling) {
        return new Replicate(logId, epoch, id, position(from), sync, settling);
    }

    Fence fence(int epoch) {
        return new Fence(logId, epoch, new long[] {id});
    }

    ReadEntries readEntries(int from) {
        return new ReadEntries(logId, id, position(from), length(), Integer.MAX_VALUE);
    }

    /** Of lane 1, within the first {@code entries}. */
    ReadLane readLane(long offset, int entries) {
        return new ReadLane(logId, id, position(entries), 1, offset, 0, 0, Integer.MAX_VALUE);
    }

    ReadLane readLane() {
        return readLane(0, count());
    }
}
