/** A node's settings: each declared once, read from a file, the environment and flags, and checked. */
@NullMarked
package io.braid.internal.node.settings;

import org.jspecify.annotations.NullMarked;
