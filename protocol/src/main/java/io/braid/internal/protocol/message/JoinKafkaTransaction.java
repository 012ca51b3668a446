package io.braid.internal.protocol.message;

/**
 * Asks for the producer's open transaction, which is to have these lanes.
 *
 * @param add whether to begin it and add them as needed, instead of failing with {@link ErrorCode#NO_TRANSACTION}
 */
public record JoinKafkaTransaction(KafkaProducerId producer, boolean add, long[] laneIds)
        implements Request<TransactionId> {
    /** Stands for the offsets of consumer groups. */
    public static final long OFFSETS = 0;
}
