/**
 * Consumer groups with Kafka's consumers as members. Each lives on the core that owns its log, beside the native ones,
 * and keeps its members in that log as notes, so that a failover needs no rebalance.
 */
@NullMarked
package io.braid.internal.kafka.group;

import org.jspecify.annotations.NullMarked;
