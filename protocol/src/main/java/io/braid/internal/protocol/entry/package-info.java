/** The bytes that travel unchanged from producer to disk to consumer: log entries, and the chunks among them. */
@NullMarked
package io.braid.internal.protocol.entry;

import org.jspecify.annotations.NullMarked;
