package io.braid.internal.protocol.message;

/**
 * Gives a transactional id its next epoch, and aborts its open transaction. The answer waits as that of
 * {@link EndKafkaTransaction} does.
 *
 * @param producer has the id {@link KafkaProducerId#NONE} unless the present holder asks, which it may then repeat
 */
public record InitKafkaProducer(KafkaProducerId producer, long timeoutMillis) implements Request<KafkaProducerId> {}
