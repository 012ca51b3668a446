package io.braid.internal.broker.lane;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.LaneHandover;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.message.ProducerRow;
import io.braid.internal.protocol.message.TransactionId;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.agrona.collections.Long2ObjectHashMap;
import org.jspecify.annotations.Nullable;

/** The lanes of one log, and every change to them: by a producer, by replay, and by the coordinator. */
public final class Lanes {
    /** The lane is new to the broker or was deleted. The client finds out which from the coordinator. */
    public static final Failure UNKNOWN_LANE = ErrorCode.UNKNOWN_LANE.because("The broker does not have that lane.");

    public static final Failure MOVED = ErrorCode.LANE_MOVED.because("That part of the lane is in another log.");

    private final Long2ObjectHashMap<Lane> byId = new Long2ObjectHashMap<>();
    private final SegmentMemory memory;
    private final Budget producerStates;
    private final OpenTransactions transactions;
    private final long maxGroupBytes;
    private final EntryChecksum checksum = new EntryChecksum();
    private int producerCount;
    private boolean everRemoved;
    private boolean lossy;
    private long changes;
    private Consumer<Lane> onRemoved = lane -> {};

    public Lanes(SegmentMemory memory, Budget producerStates, Budget transactionRanges, long maxGroupBytes) {
        this.transactions = new OpenTransactions(transactionRanges);
        this.memory = memory;
        this.producerStates = producerStates;
        this.maxGroupBytes = maxGroupBytes;
    }

    public @Nullable Lane get(long laneId) {
        return byId.get(laneId);
    }

    public OpenTransactions transactions() {
        return transactions;
    }

    public List<Lane> snapshot() {
        return new ArrayList<>(byId.values());
    }

    /** {@code action} must neither add nor remove a lane. */
    public void forEach(Consumer<Lane> action) {
        byId.values().forEach(action);
    }

    public boolean hasProducers() {
        return producerCount > 0;
    }

    /** Whether the log may hold chunks of lanes that it no longer has. */
    public boolean everRemoved() {
        return everRemoved;
    }

    /** Whether the log has ever lost entries, which alone explains a gap above a lane's start. */
    public boolean hasLosses() {
        return lossy;
    }

    /** Rises when the coordinator or a trim has changed a lane. */
    public long changes() {
        return changes;
    }

    public void onRemoved(Consumer<Lane> listener) {
        onRemoved = listener;
    }

    public void follow(ListLanes.Result page) {
        changes++;
        everRemoved |= page.everRemoved();
        for (long laneId : page.removed()) {
            Lane lane = byId.remove(laneId);
            if (lane != null) {
                onRemoved.accept(lane);
                discard(lane);
            }
        }
        Long2ObjectHashMap<ListLanes.Span> spans = new Long2ObjectHashMap<>();
        page.spans().forEach(span -> spans.put(span.laneId(), span));
        List<LaneHandover> arrivals = page.arrivals().stream()
                .filter(arrival -> !byId.containsKey(arrival.laneId()))
                .toList();
        for (ListLanes.Listed listed : page.listed()) {
            for (long laneId : listed.laneIds()) {
                Lane lane = byId.computeIfAbsent(laneId, (long id) -> new Lane(id, listed.terms()));
                lane.follow(listed.terms(), spans.get(laneId));
                if (lane.hasMoved()) {
                    forgetProducers(lane);
                }
            }
        }
        for (LaneHandover arrival : arrivals) {
            requireNonNull(byId.get(arrival.laneId())).arrive(arrival);
            load(arrival.producers());
        }
    }

    public void removeAll() {
        List<Lane> all = snapshot();
        byId.clear();
        all.forEach(this::discard);
    }

    /** Raises a start offset, to the durable end at most. It is the caller's to record that in the log. */
    public void trim(Lane lane, long offset) {
        changes++;
        lane.trim(offset);
    }

    /** The state of a lane that is stopped and durable. */
    public LaneHandover handOver(Lane lane) {
        return lane.handOver(producersOf(lane));
    }

    public List<ProducerRow> producersOf(Lane lane) {
        List<ProducerRow> rows = new ArrayList<>();
        if (lane.producers != null) {
            lane.producers.forEachLong((producerId, producer) -> rows.add(producer.toRow(lane.id(), producerId)));
        }
        return rows;
    }

    /**
     * Copies a valid chunk to the end of its lane and stamps it there. Returns the segment that now ends with it, where
     * it is pinned, or null when memory is full and nothing was done.
     */
    public @Nullable Segment append(
            Lane lane, ByteBuf source, int chunk, long chunkTimestamp, int epoch, long nowMillis) {
        int length = Entry.length(source, chunk);
        int group = lane.groupFor(length, maxGroupBytes);
        Segment segment = lane.segments.segmentFor(lane, length, group, memory);
        if (segment == null) {
            return null;
        }
        long baseOffset = lane.nextOffset();
        int stored = segment.append(
                source, chunk, length, baseOffset + Batch.recordCount(source, Chunk.batch(source, chunk)));
        ByteBuf buffer = segment.buffer();
        long brokerMillis = Math.max(lane.lastWriteMillis(), nowMillis);
        long timestamp = lane.terms().appendTime() ? brokerMillis : chunkTimestamp;
        Chunk.stamp(buffer, stored, group, brokerMillis, Math.max(lane.highestTimestamp(), timestamp));
        Batch.stamp(buffer, Chunk.batch(buffer, stored), baseOffset, lane.epoch(epoch));
        stampTime(buffer, stored, timestamp, lane.terms().appendTime());
        checksum.seal(buffer, stored);
        apply(lane, buffer, stored);
        return segment;
    }

    /** Some of Kafka's clients leave a batch's highest timestamp unset. */
    private void stampTime(ByteBuf buffer, int chunk, long timestamp, boolean appendTime) {
        int batch = Chunk.batch(buffer, chunk);
        if (appendTime || buffer.getLong(batch + Batch.MAX_TIMESTAMP) != timestamp) {
            buffer.setShort(
                    batch + Batch.ATTRIBUTES, Batch.attributes(buffer, batch) | (appendTime ? Batch.APPEND_TIME : 0));
            buffer.setLong(batch + Batch.MAX_TIMESTAMP, timestamp);
            checksum.sealBatch(buffer, chunk);
        }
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
        lossy = losses.count() > 0;
        for (Lane lane : byId.values()) {
            lane.jumpPast(losses);
            if (lane.hasMoved()) {
                forgetProducers(lane);
            }
        }
    }

    public void load(CheckpointSlice slice) {
        for (Lane.Row row : slice.lanes()) {
            Lane lane = byId.get(row.laneId());
            if (lane != null) {
                lane.load(row);
                transactions.onStartRaised(lane);
            }
        }
        load(slice.producers());
        for (TransactionRow row : slice.transactions()) {
            Lane lane = byId.get(row.laneId());
            if (lane != null) {
                transactions.load(lane, row);
            }
        }
    }

    private void load(List<ProducerRow> rows) {
        for (ProducerRow row : rows) {
            Lane lane = byId.get(row.laneId());
            if (lane != null) {
                putProducer(lane, row.producerId(), new ProducerState(row));
            }
        }
    }

    /** Forgets the lane's producers that last wrote before {@code expiryMillis}, and lists the state that is left. */
    public void save(Lane lane, long expiryMillis, CheckpointSlice slice) {
        if (lane.isRemoved() || lane.nextOffset() == 0) {
            return;
        }
        transactions.save(lane, slice.transactions());
        Long2ObjectHashMap<ProducerState> producers = lane.producers;
        if (producers != null) {
            int before = producers.size();
            producers.values().removeIf(producer -> producer.lastWriteMillis() < expiryMillis);
            countProducers(producers.size() - before);
            lane.forgotProducers |= producers.size() < before;
            producers.forEachLong(
                    (producerId, producer) -> slice.producers().add(producer.toRow(lane.id(), producerId)));
            lane.producers = producers.isEmpty() ? null : producers;
        }
        slice.lanes().add(lane.toRow());
    }

    private void apply(Lane lane, ByteBuf buffer, int chunk) {
        lane.apply(buffer, chunk);
        int batch = Chunk.batch(buffer, chunk);
        long producerId = Batch.producerId(buffer, batch);
        if (producerId < 0) {
            return;
        }
        ProducerState producer = lane.producer(producerId);
        if (producer == null) {
            producer = new ProducerState();
            putProducer(lane, producerId, producer);
        }
        int sequence = Batch.baseSequence(buffer, batch);
        int records = Batch.recordCount(buffer, batch);
        long offset = Batch.baseOffset(buffer, batch);
        if (Chunk.isFromKafka(buffer, chunk)) {
            producer.recordBatch(sequence, records, offset, Batch.producerEpoch(buffer, batch), lane.lastWriteMillis());
        } else {
            producer.record(
                    sequence, records, offset, Chunk.lowestUnacknowledged(buffer, chunk), lane.lastWriteMillis());
        }
        long transaction = Chunk.transaction(buffer, chunk);
        if (transaction != Chunk.NO_TRANSACTION) {
            transactions.add(lane, new TransactionId(producerId, transaction), offset, lane.nextOffset());
        }
    }

    private void discard(Lane lane) {
        forgetProducers(lane);
        transactions.discard(lane);
        lane.remove();
    }

    private void forgetProducers(Lane lane) {
        countProducers(lane.producers == null ? 0 : -lane.producers.size());
        lane.producers = null;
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
