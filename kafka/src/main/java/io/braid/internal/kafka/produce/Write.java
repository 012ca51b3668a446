package io.braid.internal.kafka.produce;

import io.braid.internal.kafka.cluster.Partition;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.batch.Codec;
import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.KafkaProducerId;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.util.function.Predicate;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;

/** One partition's batch in a Produce request. */
final class Write extends Partition {
    private static final short FIRST_WITH_ZSTD = 7;
    private static final ByteBuffer NOTHING = ByteBuffer.allocate(0);

    private final ProduceResponseData.PartitionProduceResponse answer;

    /** It lies in the request's frame. */
    private ByteBuffer batch;

    Write(Topic topic, ProduceRequestData.PartitionProduceData data, Predicate<String> allowed) {
        super(topic, data.index(), allowed);
        this.answer = new ProduceResponseData.PartitionProduceResponse().setIndex(data.index());
        this.batch = data.records() instanceof MemoryRecords records
                ? records.buffer().slice()
                : NOTHING;
    }

    ProduceResponseData.PartitionProduceResponse answer() {
        return answer;
    }

    /** Refuses what cannot go in an envelope. The broker checks the rest. */
    void check(short version) {
        if (!isSound()) {
            return;
        }
        int bytes = batch.remaining();
        if (bytes > Batch.MAGIC && batch.get(Batch.MAGIC) != Batch.VERSION) {
            refuse(Errors.INVALID_RECORD, "Only record batches of version 2 are taken. Upgrade the client.");
        } else if (bytes < Batch.HEADER_BYTES || batch.getInt(Batch.LENGTH) != bytes - Batch.LEADER_EPOCH) {
            refuse(Errors.INVALID_RECORD, "A partition must have exactly one whole record batch.");
        } else if (bytes > Limits.MAX_RECORD_BYTES) {
            refuse(Errors.MESSAGE_TOO_LARGE, "A batch may have " + Units.formatBytes(Limits.MAX_RECORD_BYTES) + ".");
        } else if (version < FIRST_WITH_ZSTD && (attributes() & Codec.ATTRIBUTE_MASK) == Codec.ZSTD.id()) {
            refuse(Errors.UNSUPPORTED_COMPRESSION_TYPE, null);
        }
    }

    boolean isTransactional() {
        return (attributes() & Batch.TRANSACTIONAL) != 0;
    }

    KafkaProducerId producer(String transactionalId) {
        return new KafkaProducerId(
                transactionalId, batch.getLong(Batch.PRODUCER_ID), batch.getShort(Batch.PRODUCER_EPOCH));
    }

    boolean hasProducerOf(Write other) {
        return producer("").equals(other.producer(""));
    }

    int chunkBytes() {
        return Chunk.ENVELOPE_BYTES + batch.remaining();
    }

    /** Appends the batch as a chunk, and lets go of the frame. */
    void moveTo(ByteBuf chunks, long transaction, EntryChecksum checksum) {
        int chunk = chunks.writerIndex();
        Chunk.address(
                chunks,
                chunk,
                chunkBytes(),
                laneId(),
                Chunk.FROM_KAFKA,
                isTransactional() ? transaction : Chunk.NO_TRANSACTION);
        chunks.writerIndex(chunk + Chunk.ENVELOPE_BYTES).writeBytes(batch);
        checksum.seal(chunks, chunk);
        batch = NOTHING;
    }

    private int attributes() {
        return batch.getShort(Batch.ATTRIBUTES);
    }
}
