/** Places a node's cores on CPUs, and its connections on cores, by the bytes that pass between them. */
@NullMarked
package io.braid.internal.node.placement;

import org.jspecify.annotations.NullMarked;
