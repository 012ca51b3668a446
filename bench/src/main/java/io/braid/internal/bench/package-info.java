/** The scenarios of {@code bench/run}: each is measured on Kafka and on Braid in turn, and reported side by side. */
@NullMarked
package io.braid.internal.bench;

import org.jspecify.annotations.NullMarked;
