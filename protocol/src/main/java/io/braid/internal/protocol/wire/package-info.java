/** The binary form of messages and of stored metadata, derived from Java records. */
@NullMarked
package io.braid.internal.protocol.wire;

import org.jspecify.annotations.NullMarked;
