/** What the logs of one core share, and the terms on which a core holds a log. */
@NullMarked
package io.braid.internal.broker.core;

import org.jspecify.annotations.NullMarked;
