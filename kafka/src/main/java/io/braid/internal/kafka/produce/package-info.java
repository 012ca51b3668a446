/** Produce requests. */
@NullMarked
package io.braid.internal.kafka.produce;

import org.jspecify.annotations.NullMarked;
