/** Real Kafka and Braid clusters on loopback, as child processes that never outlive the benchmark. */
@NullMarked
package io.braid.internal.bench.cluster;

import org.jspecify.annotations.NullMarked;
