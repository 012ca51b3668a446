/** Runs that measure Braid at scale against fixed targets: many streams, long history, retention, growth. */
@NullMarked
package io.braid.internal.bench.scale;

import org.jspecify.annotations.NullMarked;
