/** The cluster as one core's Kafka clients see it: its brokers, its topics, and who leads their partitions. */
@NullMarked
package io.braid.internal.kafka.cluster;

import org.jspecify.annotations.NullMarked;
