/**
 * The load generator behind {@code braid perf}. It knows a system only as a {@link LoadTarget}, so the benchmarks drive
 * Kafka with the same code and the same records.
 */
@NullMarked
package io.braid.internal.cli.perf;

import org.jspecify.annotations.NullMarked;
