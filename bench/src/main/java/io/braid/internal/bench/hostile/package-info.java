/** Clients that misbehave, in both protocols, towards a node that the benchmark has started on loopback. */
@NullMarked
package io.braid.internal.bench.hostile;

import org.jspecify.annotations.NullMarked;
