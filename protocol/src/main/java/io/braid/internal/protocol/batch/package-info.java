/** The records inside a chunk, in the format of a Kafka record batch, version 2. */
@NullMarked
package io.braid.internal.protocol.batch;

import org.jspecify.annotations.NullMarked;
