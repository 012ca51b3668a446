/** The JSON and the typed values that the command line and the HTTP API have in common. */
@NullMarked
package io.braid.internal.node.view;

import org.jspecify.annotations.NullMarked;
