/**
 * A log's levelled index: runs of pointers that say in which links a lane has chunks, and the chore that writes them.
 */
@NullMarked
package io.braid.internal.broker.index;

import org.jspecify.annotations.NullMarked;
