package io.braid.internal.protocol.message;

/** Ends a member, which has stopped reading. It is safe to repeat. */
public record LeaveConsumerGroup(int logId, String consumerGroup, long memberId)
        implements ConsumerGroupRequest<Done> {}
