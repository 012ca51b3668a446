/**
 * The source. The enumerator finds lanes and their bounds, and deals them out as splits. Each reader has one consumer,
 * which it polls on the task's thread without waiting.
 */
@NullMarked
package io.braid.internal.flink.source;

import org.jspecify.annotations.NullMarked;
