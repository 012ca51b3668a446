/**
 * Fetch requests. Each connection keeps native fetch sessions in step with what its client asks for, so a standing
 * fetch costs in proportion to the partitions that have news, with or without one of Kafka's sessions.
 */
@NullMarked
package io.braid.internal.kafka.fetch;

import org.jspecify.annotations.NullMarked;
