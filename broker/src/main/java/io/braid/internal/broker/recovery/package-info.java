/** Taking a log over, after a restart as after any change of epoch: fence, settle, seal, replay. */
@NullMarked
package io.braid.internal.broker.recovery;

import org.jspecify.annotations.NullMarked;
