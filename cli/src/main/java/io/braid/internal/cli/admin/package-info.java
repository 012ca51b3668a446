/** The commands that manage streams and inspect the cluster. */
@NullMarked
package io.braid.internal.cli.admin;

import org.jspecify.annotations.NullMarked;
