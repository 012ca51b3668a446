package io.braid.internal.protocol.message;

/**
 * A broker finds that the replicas of its log no longer have what they confirmed. The epoch rises, so that a recovery
 * settles what is left. Fails with {@link ErrorCode#FENCED} unless {@code epoch} is the log's.
 */
public record Resign(int logId, int epoch) implements Request<Done> {}
