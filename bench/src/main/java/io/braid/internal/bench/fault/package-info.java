/** Runs that break a real cluster: chaos, failover and repair. */
@NullMarked
package io.braid.internal.bench.fault;

import org.jspecify.annotations.NullMarked;
