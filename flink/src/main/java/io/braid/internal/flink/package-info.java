/** What the Flink source and sink share. */
@NullMarked
package io.braid.internal.flink;

import org.jspecify.annotations.NullMarked;
