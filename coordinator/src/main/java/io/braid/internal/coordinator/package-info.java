/** The cluster's replicated metadata, the leader that decides changes to it, and its adapter to Apache Ratis. */
@NullMarked
package io.braid.internal.coordinator;

import org.jspecify.annotations.NullMarked;
