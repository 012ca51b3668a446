/** Who is at the other end of a connection, and what that user may do. */
@NullMarked
package io.braid.internal.protocol.access;

import org.jspecify.annotations.NullMarked;
