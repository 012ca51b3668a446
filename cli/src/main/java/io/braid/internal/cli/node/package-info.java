/** The node command, and the JVM that a node runs in. */
@NullMarked
package io.braid.internal.cli.node;

import org.jspecify.annotations.NullMarked;
