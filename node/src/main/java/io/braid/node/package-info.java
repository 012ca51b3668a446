/** A real Braid cluster inside the calling process, for tests. */
@NullMarked
package io.braid.node;

import org.jspecify.annotations.NullMarked;
