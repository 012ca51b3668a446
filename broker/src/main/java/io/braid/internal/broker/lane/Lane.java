package io.braid.internal.broker.lane;

import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.LaneHandover;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.message.ProducerRow;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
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
            long lastSegmentId,
            long startOffset,
            long countedOffset,
            long storedBytes,
            long lastWriteMillis,
            boolean ended,
            boolean forgotProducers) {}

    private final long id;
    private ListLanes.Terms terms;
    private ListLanes.@Nullable Span span;
    private long nextOffset;
    private long durableOffset;
    private long highestTimestamp = -1;
    private int group;
    private long groupBytes;
    private int largestChunkBytes;
    private long firstSegmentId = Long.MAX_VALUE;
    private long lastSegmentId;
    private boolean removed;

    /** A row has stated its end for good, so no loss can have taken a later offset. */
    private boolean endRecorded;

    private long startOffset;

    /** The chunks that end after this offset are in {@link #storedBytes}. It follows the start offset. */
    private long countedOffset;

    private long storedBytes;
    private long lastWriteMillis;

    /** The broker time of the first counted chunk, or 0 until a survey has met it. */
    private long oldestMillis;

    private long appendedBytes;
    private boolean stopped;

    final SegmentChain segments = new SegmentChain();
    private @Nullable List<Runnable> watchers;

    @Nullable
    Long2ObjectHashMap<ProducerState> producers;

    /** Whether a producer that the lane does not know may have written to it all the same. */
    boolean forgotProducers;

    @Nullable
    LaneTransactions transactions;

    Lane(long id, ListLanes.Terms terms) {
        this.id = id;
        this.terms = terms;
    }

    public long id() {
        return id;
    }

    public ListLanes.Terms terms() {
        return terms;
    }

    /** Whether the lane goes on in another log, from {@link #nextOffset}. */
    public boolean hasMoved() {
        return span != null && span.endOffset() != ListLanes.Span.OPEN;
    }

    /** Whether other logs still have offsets below this one's {@link #startOffset}, which cannot move until then. */
    public boolean hasEarlierSpans() {
        return span != null && span.earlierLogIds().length > 0;
    }

    /** The first offset that this log may still serve. */
    public long startOffset() {
        return startOffset;
    }

    public long storedBytes() {
        return storedBytes;
    }

    public long lastWriteMillis() {
        return lastWriteMillis;
    }

    /** Whether the chunk that ends there is still to be kept. */
    public boolean keeps(long chunkNextOffset) {
        return chunkNextOffset > countedOffset;
    }

    /** What it has taken from this broker. */
    public long appendedBytes() {
        return appendedBytes;
    }

    /** Whether it takes no chunks, because it has moved or is about to. */
    public boolean isStopped() {
        return stopped || hasMoved();
    }

    public void setStopped(boolean stopped) {
        this.stopped = stopped;
    }

    /** Whether {@link #durableOffset} is the lane's end for good. */
    public boolean hasEnded() {
        return terms.sealed() && !hasMoved() && durableOffset == nextOffset;
    }

    public boolean hasSpanIn(int logId) {
        return span != null && IntStream.of(span.earlierLogIds()).anyMatch(earlier -> earlier == logId);
    }

    /** It rises with each change of the lane's owner, and is what Kafka's clients know as the leader's. */
    int epoch(int logEpoch) {
        return span == null ? logEpoch : logEpoch + span.epochShift();
    }

    /** Of a producer that it does not know. */
    public boolean mayHaveForgotten(long producerId) {
        return forgotProducers || producerId <= terms.lastElderProducerId();
    }

    public int group() {
        return group;
    }

    public long nextOffset() {
        return nextOffset;
    }

    /** Readers see the records below this offset. */
    public long durableOffset() {
        return durableOffset;
    }

    /** Readers of committed records stop here: at the durable end, or where the first open transaction begins. */
    public long stableOffset() {
        return Math.min(durableOffset, heldOffset());
    }

    public boolean hasOpenTransaction() {
        return heldOffset() != Long.MAX_VALUE;
    }

    /** Whether any chunk may have a fate other than to be shown. */
    public boolean hasAborted() {
        return transactions != null && transactions.hasAborted();
    }

    /** For a chunk below the stable offset. */
    public LaneTransactions.Fate fateOf(ByteBuf buffer, int chunk) {
        return transactions == null || Chunk.transaction(buffer, chunk) == Chunk.NO_TRANSACTION
                ? LaneTransactions.Fate.SHOWN
                : transactions.fateOf(Chunk.producerId(buffer, chunk), Chunk.baseOffset(buffer, chunk));
    }

    private long heldOffset() {
        return transactions == null ? Long.MAX_VALUE : transactions.heldOffset();
    }

    public long highestTimestamp() {
        return highestTimestamp;
    }

    public int largestChunkBytes() {
        return largestChunkBytes;
    }

    /** No link before this place has a counted chunk of this lane. */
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
        return segments.oldest();
    }

    public @Nullable ProducerState producer(long producerId) {
        return producers == null ? null : producers.get(producerId);
    }

    /**
     * Runs {@code watcher} once, when there is more to read, or the lane has changed or is removed. It must not touch
     * the lane.
     */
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
        firstSegmentId = countedOffset == durableOffset ? segmentId : Math.min(firstSegmentId, segmentId);
        durableOffset = offset;
        lastSegmentId = segmentId;
        wakeWatchers();
    }

    void trim(long offset) {
        if (offset > startOffset) {
            startOffset = offset;
            oldestMillis = 0;
        }
    }

    /** Whether a survey of its first link would move the start offset or correct the stored bytes. */
    public boolean isDue(long nowMillis) {
        boolean trimmed = oldestMillis == 0 && countedOffset < startOffset;
        return firstSegmentId <= lastSegmentId
                && storedBytes > 0
                && countedOffset < heldOffset()
                && (trimmed || outlives(oldestMillis, largestChunkBytes, nowMillis));
    }

    /**
     * Meets the first chunk that the lane keeps, and lets it go if it is trimmed or has outlived its retention. Returns
     * whether it did.
     */
    public boolean expire(long chunkNextOffset, int chunkBytes, long chunkMillis, long nowMillis) {
        boolean held = hasEarlierSpans() || chunkNextOffset > heldOffset();
        if (chunkNextOffset > startOffset && (held || !outlives(chunkMillis, chunkBytes, nowMillis))) {
            oldestMillis = chunkMillis;
            return false;
        }
        startOffset = Math.max(startOffset, chunkNextOffset);
        countedOffset = chunkNextOffset;
        storedBytes = countedOffset == nextOffset ? 0 : Math.max(0, storedBytes - chunkBytes);
        return true;
    }

    /** The links up to {@code place} have no counted chunk of the lane. */
    public void passPlace(long place) {
        firstSegmentId = Math.max(firstSegmentId, place + 1);
        if (firstSegmentId > lastSegmentId && durableOffset == nextOffset) {
            // Any bytes that are left were lost.
            storedBytes = 0;
        }
    }

    /** Whether a chunk of that age and size at the lane's start is more than its retention keeps. */
    private boolean outlives(long chunkMillis, int chunkBytes, long nowMillis) {
        return (terms.retentionMillis() > 0 && nowMillis - chunkMillis >= terms.retentionMillis())
                || (terms.retentionBytes() > 0 && storedBytes - chunkBytes >= terms.retentionBytes());
    }

    /** The group that a chunk of this size goes to. */
    int groupFor(int chunkBytes, long maxGroupBytes) {
        return groupBytes > 0 && groupBytes + chunkBytes > maxGroupBytes ? group + 1 : group;
    }

    void apply(ByteBuf buffer, int chunk) {
        int chunkGroup = Chunk.group(buffer, chunk);
        groupBytes = (chunkGroup == group ? groupBytes : 0) + Entry.length(buffer, chunk);
        group = chunkGroup;
        largestChunkBytes = Math.max(largestChunkBytes, Entry.length(buffer, chunk));
        nextOffset = Chunk.nextOffset(buffer, chunk);
        highestTimestamp = Chunk.highestTimestamp(buffer, chunk);
        lastWriteMillis = Chunk.brokerTimeMillis(buffer, chunk);
        oldestMillis = storedBytes == 0 ? lastWriteMillis : oldestMillis;
        storedBytes += Entry.length(buffer, chunk);
        appendedBytes += Entry.length(buffer, chunk);
    }

    /** Takes in what the coordinator says of the lane now. */
    void follow(ListLanes.Terms newTerms, ListLanes.@Nullable Span newSpan) {
        terms = newTerms;
        span = newSpan;
        if (newSpan != null && nextOffset < newSpan.firstOffset()) {
            jumpTo(newSpan.firstOffset());
            startOffset = nextOffset;
            countedOffset = nextOffset;
        }
        wakeWatchers();
    }

    void arrive(LaneHandover handover) {
        highestTimestamp = handover.highestTimestamp();
        group = handover.nextGroup();
        lastWriteMillis = handover.lastWriteMillis();
        forgotProducers = handover.forgotProducers();
    }

    LaneHandover handOver(List<ProducerRow> producerRows) {
        return new LaneHandover(
                id,
                nextOffset,
                highestTimestamp,
                groupBytes > 0 ? group + 1 : group,
                lastWriteMillis,
                producerRows,
                forgotProducers);
    }

    /** After a replay, which may have found less than there was. */
    void jumpPast(AdvanceLog.Losses losses) {
        if (span != null && hasMoved()) {
            jumpTo(span.endOffset());
        } else if (!endRecorded
                && LaneId.streamId(id) <= losses.lastStreamId()
                && (span == null || span.priorLosses() < losses.count())) {
            jumpTo(losses.floor());
            forgotProducers = true;
        }
    }

    private void jumpTo(long offset) {
        nextOffset = Math.max(nextOffset, offset);
        durableOffset = nextOffset;
    }

    void remove() {
        removed = true;
        wakeWatchers();
    }

    public Row toRow() {
        return new Row(
                id,
                nextOffset,
                highestTimestamp,
                group,
                groupBytes,
                largestChunkBytes,
                firstSegmentId,
                lastSegmentId,
                startOffset,
                countedOffset,
                storedBytes,
                lastWriteMillis,
                hasEnded(),
                forgotProducers);
    }

    /** The row does not know the segments of chunks that were unconfirmed when it was written, but replay saw those. */
    void load(Row row) {
        if (span != null && row.startOffset() < span.firstOffset()) {
            // It is from an earlier stay in this log, which only a replay from the log's very start meets.
            return;
        }
        oldestMillis = 0;
        nextOffset = row.nextOffset();
        durableOffset = row.nextOffset();
        highestTimestamp = row.highestTimestamp();
        group = row.group();
        groupBytes = row.groupBytes();
        largestChunkBytes = row.largestChunkBytes();
        firstSegmentId = Math.min(firstSegmentId, row.firstSegmentId());
        lastSegmentId = Math.max(lastSegmentId, row.lastSegmentId());
        startOffset = row.startOffset();
        countedOffset = row.countedOffset();
        storedBytes = row.storedBytes();
        lastWriteMillis = row.lastWriteMillis();
        endRecorded = row.ended();
        forgotProducers = row.forgotProducers();
    }

    void wakeWatchers() {
        if (watchers != null) {
            for (int i = 0; i < watchers.size(); i++) {
                watchers.get(i).run();
            }
            watchers.clear();
        }
    }
}
