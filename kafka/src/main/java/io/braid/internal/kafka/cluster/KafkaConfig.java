package io.braid.internal.kafka.cluster;

import java.time.Duration;

/**
 * What a node's Kafka listener is set up with.
 *
 * @param autoCreate whether a client may create a topic by asking for it
 * @param partitions those of a topic that is created without a number
 * @param rebalanceDelay how long a new consumer group of the classic protocol waits for more members
 * @param maxRoutes how many topics' routes each core remembers
 * @param maxFields how many fields a request may have
 */
public record KafkaConfig(boolean autoCreate, int partitions, Duration rebalanceDelay, int maxRoutes, int maxFields) {}
