/**
 * The sink. Each writer has one producer. For exactly-once it prepares a transaction at each checkpoint, and Flink
 * hands the token to the committer when the checkpoint is complete. All of it runs on the task's thread unless it says
 * so.
 */
@NullMarked
package io.braid.internal.flink.sink;

import org.jspecify.annotations.NullMarked;
