package io.braid.internal.protocol.message;

/**
 * A log has synced its decisions up to {@code version}. Fails with {@link ErrorCode#FENCED} unless it has
 * {@code epoch}.
 */
public record ConfirmDecisions(int logId, int epoch, long version) implements Request<Done> {}
