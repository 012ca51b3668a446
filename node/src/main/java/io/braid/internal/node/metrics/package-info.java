/** What a node reports of itself, and while it leads, of its cluster. */
@NullMarked
package io.braid.internal.node.metrics;

import org.jspecify.annotations.NullMarked;
