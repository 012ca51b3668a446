/** What a log stores of consumer groups: their members and offsets. */
@NullMarked
package io.braid.internal.broker.offsets;

import org.jspecify.annotations.NullMarked;
