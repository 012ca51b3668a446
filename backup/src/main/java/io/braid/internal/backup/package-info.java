/** Stores replicas of virtual segments. Cores verify, writers own logs, and other loops sync and read. */
@NullMarked
package io.braid.internal.backup;

import org.jspecify.annotations.NullMarked;
