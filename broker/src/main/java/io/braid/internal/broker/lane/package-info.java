/** Lanes: their offsets, groups and producers, and the segments in memory that hold their recent chunks. */
@NullMarked
package io.braid.internal.broker.lane;

import org.jspecify.annotations.NullMarked;
