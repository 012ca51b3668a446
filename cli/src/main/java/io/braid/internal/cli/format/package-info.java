/** How records are read from text and written as text, and how listings are laid out. */
@NullMarked
package io.braid.internal.cli.format;

import org.jspecify.annotations.NullMarked;
