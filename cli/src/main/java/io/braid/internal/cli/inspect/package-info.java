/** The inspect command: verifies and lists the files of stopped nodes. */
@NullMarked
package io.braid.internal.cli.inspect;

import org.jspecify.annotations.NullMarked;
