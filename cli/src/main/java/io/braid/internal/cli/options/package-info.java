/** Options and value types that several commands share. */
@NullMarked
package io.braid.internal.cli.options;

import org.jspecify.annotations.NullMarked;
