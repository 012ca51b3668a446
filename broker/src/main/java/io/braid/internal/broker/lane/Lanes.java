package io.braid.internal.broker.lane;

import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The lanes of one log, and every change to them: by a producer, by replay, and by the coordinator. */
public final class Lanes {
    /** The lane is new to the broker or was deleted. The client finds out which from the coordinator. */
    public static final Failure UNKNOWN_LANE = ErrorCode.UNKNOWN_LANE.because("The broker does not have that lane.");

    /** More than one lane can take: thirty years of a million records a second. */
    static final long OFFSETS_PER_LOSS = 1_000_000_000_000_000L;

    private final Long2ObjectHashMap<Lane> byId = new Long2ObjectHashMap<>();
    private final SegmentMemory memory;
    private final Budget producerStates;
    private final long maxGroupBytes;
    private final EntryChecksum checksum = new EntryChecksum();
    private int producerCount;

    public Lanes(SegmentMemory memory, Budget producerStates, long maxGroupBytes) {
        this.memory = memory;
        this.producerStates = producerStates;
        this.maxGroupBytes = maxGroupBytes;
    }

    public @Nullable Lane get(long laneId) {
        return byId.get(laneId);
    }

    public List<Lane> snapshot() {
        return new ArrayList<>(byId.values());
    }

    public boolean hasProducers() {
        return producerCount > 0;
    }

    public void add(long laneId, int maxRecordBytes) {
        if (!byId.containsKey(laneId)) {
            byId.put(laneId, new Lane(laneId, maxRecordBytes));
        }
    }

    public void remove(long laneId) {
        Lane lane = byId.remove(laneId);
        if (lane != null) {
            countProducers(lane.producers == null ? 0 : -lane.producers.size());
            lane.producers = null;
            lane.remove();
        }
    }

    public void removeAll() {
        snapshot().forEach(lane -> remove(lane.id()));
    }

    /**
     * Copies a valid chunk to the end of its lane and stamps it there. Returns the segment that now ends with it, where
     * it is pinned, or null when memory is full and nothing was done.
     */
    public @Nullable Segment append(
            Lane lane, ByteBuf source, int chunk, long chunkTimestamp, int epoch, long nowMillis) {
        int length = Entry.length(source, chunk);
        int group = lane.groupFor(length, maxGroupBytes);
        Segment segment = lane.segmentFor(length, group, memory);
        if (segment == null) {
            return null;
        }
        long baseOffset = lane.nextOffset();
        int stored = segment.append(
                source, chunk, length, baseOffset + Batch.recordCount(source, Chunk.batch(source, chunk)));
        ByteBuf buffer = segment.buffer();
        Chunk.stamp(buffer, stored, group, nowMillis, Math.max(lane.highestTimestamp(), chunkTimestamp));
        Batch.stamp(buffer, Chunk.batch(buffer, stored), baseOffset, epoch);
        checksum.seal(buffer, stored);
        apply(lane, buffer, stored);
        return segment;
    }

    /** Applies a chunk found in the log, without judging it again. One of a deleted stream is passed over. */
    public void replay(ByteBuf buffer, int chunk, long segmentId) {
        Lane lane = byId.get(Chunk.laneId(buffer, chunk));
        // Where a loss has taken the entry that bounded a segment, what was sent again can be there twice.
        if (lane != null && Chunk.baseOffset(buffer, chunk) >= lane.nextOffset()) {
            apply(lane, buffer, chunk);
            lane.confirm(lane.nextOffset(), segmentId);
        }
    }

    /**
     * Moves the lanes past every offset that was given out before the log's last loss. The target depends on nothing
     * that the log holds, since any of that may be what was lost, and so jumping again changes nothing.
     */
    public void jumpPast(AdvanceLog.Losses losses) {
        long floor = Math.multiplyExact(OFFSETS_PER_LOSS, losses.count());
        for (Lane lane : byId.values()) {
            if (LaneId.streamId(lane.id()) <= losses.lastStreamId()) {
                lane.jumpTo(floor);
            }
        }
    }

    public void load(CheckpointSlice slice) {
        for (Lane.Row row : slice.lanes()) {
            Lane lane = byId.get(row.laneId());
            if (lane != null) {
                lane.load(row);
            }
        }
        for (ProducerState.Row row : slice.producers()) {
            Lane lane = byId.get(row.laneId());
            if (lane != null) {
                putProducer(lane, row.producerId(), new ProducerState(row));
            }
        }
    }

    /** Forgets the lane's producers that last wrote before {@code expiryMillis}, and lists the state that is left. */
    public void save(Lane lane, long expiryMillis, List<Lane.Row> laneRows, List<ProducerState.Row> producerRows) {
        if (lane.isRemoved() || lane.nextOffset() == 0) {
            return;
        }
        laneRows.add(lane.toRow());
        Long2ObjectHashMap<ProducerState> producers = lane.producers;
        if (producers != null) {
            int before = producers.size();
            producers.values().removeIf(producer -> producer.lastWriteMillis() < expiryMillis);
            countProducers(producers.size() - before);
            producers.forEachLong((producerId, producer) -> producerRows.add(producer.toRow(lane.id(), producerId)));
            lane.producers = producers.isEmpty() ? null : producers;
        }
    }

    private void apply(Lane lane, ByteBuf buffer, int chunk) {
        lane.apply(buffer, chunk);
        int batch = Chunk.batch(buffer, chunk);
        long producerId = Batch.producerId(buffer, batch);
        ProducerState producer = lane.producer(producerId);
        if (producer == null) {
            producer = new ProducerState();
            putProducer(lane, producerId, producer);
        }
        producer.record(
                Batch.baseSequence(buffer, batch),
                Batch.recordCount(buffer, batch),
                Batch.baseOffset(buffer, batch),
                Chunk.lowestUnacknowledged(buffer, chunk),
                Chunk.brokerTimeMillis(buffer, chunk));
    }

    private void putProducer(Lane lane, long producerId, ProducerState producer) {
        if (lane.producers == null) {
            lane.producers = new Long2ObjectHashMap<>();
        }
        if (lane.producers.put(producerId, producer) == null) {
            countProducers(1);
        }
    }

    private void countProducers(int change) {
        producerCount += change;
        producerStates.add(change);
    }
}
