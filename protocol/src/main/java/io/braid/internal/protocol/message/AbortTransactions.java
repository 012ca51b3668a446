package io.braid.internal.protocol.message;

/**
 * Fences the producers whose transactional ids start with {@code prefix}, and aborts all their transactions.
 *
 * @param beforeProducerId a fresh producer id, so that a late copy spares the producers that were built since
 */
public record AbortTransactions(String prefix, long beforeProducerId) implements Request<AbortTransactions.Result> {
    public record Result(int aborted) {}
}
