package io.braid.internal.broker.lane;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/**
 * An ordered sequence of records. Its state changes only by {@link #apply applying} a stamped chunk, whether that was
 * just produced or is being replayed, or by loading a checkpoint.
 */
public final class Lane {
    /** A lane's state in a checkpoint. */
    public record Row(
            long laneId,
            long nextOffset,
            long highestTimestamp,
            int group,
            long groupBytes,
            int largestChunkBytes,
            long firstSegmentId,
            long lastSegmentId) {}

    private final long id;
    private final int maxRecordBytes;
    private long nextOffset;
    private long durableOffset;
    private long highestTimestamp = -1;
    private int group;
    private long groupBytes;
    private int largestChunkBytes;
    private long firstSegmentId = Long.MAX_VALUE;
    private long lastSegmentId;
    private boolean removed;
    private @Nullable Segment oldest;
    private @Nullable Segment newest;
    private @Nullable List<Runnable> watchers;

    @Nullable
    Long2ObjectHashMap<ProducerState> producers;

    Lane(long id, int maxRecordBytes) {
        this.id = id;
        this.maxRecordBytes = maxRecordBytes;
    }

    public long id() {
        return id;
    }

    public int maxRecordBytes() {
        return maxRecordBytes;
    }

    public long nextOffset() {
        return nextOffset;
    }

    /** Readers see the records below this offset. */
    public long durableOffset() {
        return durableOffset;
    }

    public long highestTimestamp() {
        return highestTimestamp;
    }

    public int largestChunkBytes() {
        return largestChunkBytes;
    }

    /** The first virtual segment that has a durable chunk of this lane. */
    public long firstSegmentId() {
        return firstSegmentId;
    }

    public long lastSegmentId() {
        return lastSegmentId;
    }

    public boolean isRemoved() {
        return removed;
    }

    /** The lane's segments in memory run from this one to the lane's end, without a hole. */
    public @Nullable Segment oldestSegment() {
        return oldest;
    }

    public @Nullable ProducerState producer(long producerId) {
        return producers == null ? null : producers.get(producerId);
    }

    /** Runs {@code watcher} once, when there is more to read or the lane is removed. It must not touch the lane. */
    public void watch(Runnable watcher) {
        if (watchers == null) {
            watchers = new ArrayList<>(1);
        }
        watchers.add(watcher);
    }

    public void unwatch(Runnable watcher) {
        if (watchers != null) {
            watchers.remove(watcher);
        }
    }

    /** Everything below {@code offset} is on every replica, the last of it in that virtual segment. */
    public void confirm(long offset, long segmentId) {
        durableOffset = offset;
        firstSegmentId = Math.min(firstSegmentId, segmentId);
        lastSegmentId = segmentId;
        wakeWatchers();
    }

    /** The group that a chunk of this size goes to. */
    int groupFor(int chunkBytes, long maxGroupBytes) {
        return groupBytes > 0 && groupBytes + chunkBytes > maxGroupBytes ? group + 1 : group;
    }

    /** The segment to append to, twice the size of the last if that is still in memory. Null when memory is full. */
    @Nullable
    Segment segmentFor(int chunkBytes, int chunkGroup, SegmentMemory memory) {
        if (newest != null && chunkGroup == group && newest.hasRoom(chunkBytes)) {
            return newest;
        }
        Segment segment = memory.allocate(this, chunkBytes, newest == null ? 0 : 2 * newest.capacityBytes());
        if (segment != null) {
            // Making room may have evicted this lane's own segments.
            if (newest == null) {
                oldest = segment;
            } else {
                newest.link(segment);
            }
            newest = segment;
        }
        return segment;
    }

    void apply(ByteBuf buffer, int chunk) {
        int chunkGroup = Chunk.group(buffer, chunk);
        groupBytes = (chunkGroup == group ? groupBytes : 0) + Entry.length(buffer, chunk);
        group = chunkGroup;
        largestChunkBytes = Math.max(largestChunkBytes, Entry.length(buffer, chunk));
        nextOffset = Chunk.nextOffset(buffer, chunk);
        highestTimestamp = Chunk.highestTimestamp(buffer, chunk);
    }

    /** Takes a segment out of memory with all before it, which are durable because it is. */
    void evictThrough(Segment segment) {
        while (segment.isResident()) {
            Segment evicted = requireNonNull(oldest);
            oldest = evicted.next();
            evicted.evict();
        }
        if (oldest == null) {
            newest = null;
        }
    }

    void jumpTo(long offset) {
        nextOffset = Math.max(nextOffset, offset);
        durableOffset = nextOffset;
    }

    /** Whether some of its offsets may have been lost. */
    public boolean hasJumped() {
        return nextOffset >= Lanes.OFFSETS_PER_LOSS;
    }

    void remove() {
        removed = true;
        wakeWatchers();
    }

    Row toRow() {
        return new Row(
                id, nextOffset, highestTimestamp, group, groupBytes, largestChunkBytes, firstSegmentId, lastSegmentId);
    }

    /** The row does not know the segments of chunks that were unconfirmed when it was written, but replay saw those. */
    void load(Row row) {
        nextOffset = row.nextOffset();
        durableOffset = row.nextOffset();
        highestTimestamp = row.highestTimestamp();
        group = row.group();
        groupBytes = row.groupBytes();
        largestChunkBytes = row.largestChunkBytes();
        firstSegmentId = Math.min(firstSegmentId, row.firstSegmentId());
        lastSegmentId = Math.max(lastSegmentId, row.lastSegmentId());
    }

    private void wakeWatchers() {
        if (watchers != null) {
            for (int i = 0; i < watchers.size(); i++) {
                watchers.get(i).run();
            }
            watchers.clear();
        }
    }
}
