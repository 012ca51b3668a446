/** The read path: fetch sessions, cursors over memory, and searches of the replicas for what is older. */
@NullMarked
package io.braid.internal.broker.read;

import org.jspecify.annotations.NullMarked;
