package io.braid.internal.protocol.message;

/**
 * Asks which transaction a Kafka producer is amid in all of these lanes of one log, which spares the coordinator most
 * questions. The answer's number is 0 when the log cannot tell.
 */
public record FindTransaction(int logId, long[] laneIds, long producerId, int epoch)
        implements Request<TransactionId> {}
