/** A Kafka client's connection: its frames, the order of its requests, and the encoding of their answers. */
@NullMarked
package io.braid.internal.kafka.wire;

import org.jspecify.annotations.NullMarked;
