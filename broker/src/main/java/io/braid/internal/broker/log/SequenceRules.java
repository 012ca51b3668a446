package io.braid.internal.broker.log;

import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.ProducerState;
import io.braid.internal.protocol.entry.Batch;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Sequence;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.netty.buffer.ByteBuf;
import org.jspecify.annotations.Nullable;

/**
 * Decides from its sequence whether a chunk is new, a duplicate, or out of place.
 *
 * <p>A chunk is new when it follows the producer's last, or when nothing unacknowledged comes before it. The second
 * case lets a producer start on a lane that does not know it, and go on after giving up on a chunk.
 *
 * <p>Kafka's producers do not say what is unacknowledged. Theirs start at 0 in each epoch, unless the lane may have
 * forgotten them.
 */
final class SequenceRules {
    private static final Failure OUT_OF_ORDER =
            ErrorCode.OUT_OF_ORDER.because("An earlier chunk of this producer has not been stored.");
    private static final Failure STALE =
            ErrorCode.STALE_SEQUENCE.because("The producer had already said that it was done with this chunk.");
    private static final Failure IMPOSSIBLE =
            ErrorCode.CORRUPT_CHUNK.because("The chunk's sequence numbers contradict each other or an earlier chunk.");

    private static final Failure OLD_EPOCH =
            ErrorCode.PRODUCER_FENCED.because("The producer has written here with a later epoch.");

    private SequenceRules() {}

    /** Null for a new chunk or a duplicate. {@code producer} is null when the lane does not know it. */
    static @Nullable Failure fault(Lane lane, @Nullable ProducerState producer, ByteBuf buffer, int chunk) {
        int batch = Chunk.batch(buffer, chunk);
        if (Chunk.isFromKafka(buffer, chunk)) {
            return Batch.producerId(buffer, batch) < 0 ? null : kafkaFault(lane, producer, buffer, batch);
        }
        int sequence = Batch.baseSequence(buffer, batch);
        int lowest = Chunk.lowestUnacknowledged(buffer, chunk);
        if (lowest < 0 || Sequence.distance(lowest, sequence) < 0) {
            return IMPOSSIBLE;
        }
        int ahead = producer == null ? 1 : Sequence.distance(producer.nextSequence(), sequence);
        if (producer == null || ahead >= 0) {
            return ahead == 0 || sequence == lowest ? null : OUT_OF_ORDER;
        }
        if (Batch.recordCount(buffer, batch) > -ahead) {
            return IMPOSSIBLE;
        }
        return producer.offsetOf(sequence) < 0 ? STALE : null;
    }

    /** For a chunk without a fault: the offset that its original got, or -1 when it is new. */
    static long originalOffset(@Nullable ProducerState producer, ByteBuf buffer, int chunk) {
        int batch = Chunk.batch(buffer, chunk);
        int sequence = Batch.baseSequence(buffer, batch);
        if (producer == null || Sequence.distance(producer.nextSequence(), sequence) >= 0) {
            return -1;
        }
        return Chunk.isFromKafka(buffer, chunk) && Batch.producerEpoch(buffer, batch) != producer.epoch()
                ? -1
                : producer.offsetOf(sequence);
    }

    private static @Nullable Failure kafkaFault(
            Lane lane, @Nullable ProducerState producer, ByteBuf buffer, int batch) {
        int sequence = Batch.baseSequence(buffer, batch);
        int epoch = Batch.producerEpoch(buffer, batch);
        if (producer == null || epoch > producer.epoch()) {
            return sequence == 0 || (producer == null && lane.mayHaveForgotten(Batch.producerId(buffer, batch)))
                    ? null
                    : OUT_OF_ORDER;
        }
        if (epoch < producer.epoch()) {
            return OLD_EPOCH;
        }
        return sequence == producer.nextSequence()
                        || producer.offsetOfBatch(sequence, Batch.recordCount(buffer, batch)) >= 0
                ? null
                : OUT_OF_ORDER;
    }
}
