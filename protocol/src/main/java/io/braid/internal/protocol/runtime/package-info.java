/** The clock, randomness and network that protocol logic is handed, by Netty or by a simulation. */
@NullMarked
package io.braid.internal.protocol.runtime;

import org.jspecify.annotations.NullMarked;
