/** A small read-only HTTP server, on a loop of its own. */
@NullMarked
package io.braid.internal.node.http;

import org.jspecify.annotations.NullMarked;
