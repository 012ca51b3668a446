/** The produce and consume commands, which move records between a stream and a file or pipe. */
@NullMarked
package io.braid.internal.cli.records;

import org.jspecify.annotations.NullMarked;
