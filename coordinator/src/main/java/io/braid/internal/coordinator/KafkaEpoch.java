package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.KafkaProducerId;

/**
 * The epoch of a Kafka producer.
 *
 * @param priorProducerId with {@code priorNumber}, who may repeat the request that raised it, or 0 for nobody
 * @param ended whether a transaction has ended since the producer was last initialised
 */
record KafkaEpoch(int number, long priorProducerId, int priorNumber, boolean ended) {
    /** That of a native producer. */
    static final KafkaEpoch NONE = new KafkaEpoch(-1, 0, 0, false);

    static final KafkaEpoch FIRST = new KafkaEpoch(0, 0, 0, false);

    /** Kafka's clients never expect the highest number that fits. */
    static final int LAST = Short.MAX_VALUE - 1;

    boolean follows(KafkaProducerId producer) {
        return priorProducerId > 0 && producer.producerId() == priorProducerId && producer.epoch() == priorNumber;
    }
}
