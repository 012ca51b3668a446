/** What the cleaner and the index share: turns at background work, reading a replica's rows, and writing a draft. */
@NullMarked
package io.braid.internal.broker.chore;

import org.jspecify.annotations.NullMarked;
