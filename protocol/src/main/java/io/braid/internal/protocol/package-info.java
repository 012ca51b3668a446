/** What every part of Braid shares: limits, units and the checking of invariants. */
@NullMarked
package io.braid.internal.protocol;

import org.jspecify.annotations.NullMarked;
