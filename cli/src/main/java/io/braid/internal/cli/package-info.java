/** The entry point of the braid command: it picks a subcommand, and turns failures into sentences and exit codes. */
@NullMarked
package io.braid.internal.cli;

import org.jspecify.annotations.NullMarked;
