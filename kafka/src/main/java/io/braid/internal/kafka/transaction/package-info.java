/** Producer ids and transactions. The coordinator keeps them, so any broker can answer for any. */
@NullMarked
package io.braid.internal.kafka.transaction;

import org.jspecify.annotations.NullMarked;
