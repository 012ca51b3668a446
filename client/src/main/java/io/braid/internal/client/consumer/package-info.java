/**
 * The consumer. The loop keeps one fetch session per log and queues verified chunks under a budget; the polling thread
 * reads them, and owns the positions.
 */
@NullMarked
package io.braid.internal.client.consumer;

import org.jspecify.annotations.NullMarked;
