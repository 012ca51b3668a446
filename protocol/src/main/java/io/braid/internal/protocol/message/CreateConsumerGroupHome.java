package io.braid.internal.protocol.message;

/** Creates {@link ConsumerGroupRequest#HOME_STREAM}, unless it exists. */
public record CreateConsumerGroupHome() implements Request<Done> {}
