/** A virtual log's write path: taking chunks, replicating references to them, and checkpoints. */
@NullMarked
package io.braid.internal.broker.log;

import org.jspecify.annotations.NullMarked;
