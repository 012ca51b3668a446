package io.braid.internal.protocol.message;

/** What a lane remembers of a producer. {@code runs} has the first sequence and first offset of each, in turn. */
public record ProducerRow(
        long laneId, long producerId, int nextSequence, long lastWriteMillis, long[] runs, int epoch) {}
