package io.braid.internal.protocol.message;

/**
 * Commits or aborts a prepared transaction, any number of times. Fails with {@link ErrorCode#TRANSACTION_ABORTED} or
 * {@link ErrorCode#TRANSACTION_COMMITTED} when it was decided the other way.
 */
public record DecidePrepared(long serial, boolean commit) implements Request<Done> {}
