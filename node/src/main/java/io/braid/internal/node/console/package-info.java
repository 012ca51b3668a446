/** The console's files and its JSON API, which asks the cluster as any client would. */
@NullMarked
package io.braid.internal.node.console;

import org.jspecify.annotations.NullMarked;
