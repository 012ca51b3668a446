/** The local command: a cluster on loopback, with a process for each node. */
@NullMarked
package io.braid.internal.cli.local;

import org.jspecify.annotations.NullMarked;
