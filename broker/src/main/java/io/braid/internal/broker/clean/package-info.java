/**
 * Gives disk back. The expirer moves lanes' starts, surveys tally what is still kept in each link, and the cleaner
 * drops or rewrites the links that hold little.
 */
@NullMarked
package io.braid.internal.broker.clean;

import org.jspecify.annotations.NullMarked;
