/** The broker: which core owns which log, and how requests get there. */
@NullMarked
package io.braid.internal.broker;

import org.jspecify.annotations.NullMarked;
