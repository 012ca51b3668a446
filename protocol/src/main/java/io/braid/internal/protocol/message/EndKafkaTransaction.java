package io.braid.internal.protocol.message;

/**
 * Ends a transaction, and answers with the producer as it is from now on. A repeat gets the same answer. It waits until
 * the transaction's logs have heard, so that none takes a later write for a part of it, and fails with
 * {@link ErrorCode#TRANSACTION_ENDING} if that takes long.
 *
 * @param number that of the transaction, so that a late copy cannot end the next one, or {@link #IN_EPOCH}
 */
public record EndKafkaTransaction(KafkaProducerId producer, long number, boolean commit)
        implements Request<KafkaProducerId> {
    /** The epoch names the transaction, and ends with it. */
    public static final long IN_EPOCH = -1;
}
