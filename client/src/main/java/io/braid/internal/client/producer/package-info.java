/**
 * The producer. Users' threads fill pooled chunks under a lock per lane; the loop sequences, sends and resends them, in
 * one request per broker across all streams.
 */
@NullMarked
package io.braid.internal.client.producer;

import org.jspecify.annotations.NullMarked;
