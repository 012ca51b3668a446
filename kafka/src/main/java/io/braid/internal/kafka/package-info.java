/**
 * Kafka's wire protocol, on each core of a broker. A topic is a stream, and a partition is a lane. Requests are turned
 * into native ones, and record batches pass through as they are.
 */
@NullMarked
package io.braid.internal.kafka;

import org.jspecify.annotations.NullMarked;
