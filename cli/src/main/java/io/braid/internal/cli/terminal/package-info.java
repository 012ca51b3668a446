/** What a command has of its process: standard streams, the environment, failure and exit. */
@NullMarked
package io.braid.internal.cli.terminal;

import org.jspecify.annotations.NullMarked;
