/** Producers and consumers whose every record is checked. */
@NullMarked
package io.braid.internal.bench.history;

import org.jspecify.annotations.NullMarked;
