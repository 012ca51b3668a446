package io.braid.internal.protocol.message;

/**
 * Forgets a consumer group's offsets, if it has any. Fails with {@link ErrorCode#CONSUMER_GROUP_IN_USE} while it has
 * members or an undecided transaction.
 */
public record DeleteConsumerGroup(int logId, String consumerGroup) implements ConsumerGroupRequest<Done> {}
