/** The object commands, which keep a file as a sealed stream. */
@NullMarked
package io.braid.internal.cli.object;

import org.jspecify.annotations.NullMarked;
