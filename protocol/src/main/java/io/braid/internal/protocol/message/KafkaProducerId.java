package io.braid.internal.protocol.message;

/** A transactional producer as Kafka's protocol names it. Its id outlives the process, and the epoch fences that. */
public record KafkaProducerId(String transactionalId, long producerId, int epoch) {
    public static final long NONE = -1;
}
