/** What operators and the coordinator ask of a log's lanes: their state, a trim, a move to another log. */
@NullMarked
package io.braid.internal.broker.upkeep;

import org.jspecify.annotations.NullMarked;
