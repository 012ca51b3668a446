/** Braid's Java client. Start at {@link io.braid.client.Braid#connect(String)}. */
@NullMarked
package io.braid.client;

import org.jspecify.annotations.NullMarked;
