/** A node: its threads, its data folder, and the assembly of the roles that it runs. */
@NullMarked
package io.braid.internal.node;

import org.jspecify.annotations.NullMarked;
