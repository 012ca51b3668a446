package io.braid.internal.protocol.message;

/** Offsets of a lane, up to but not including {@code endOffset}. A committed offset is the range from 0 to there. */
public record OffsetRange(String stream, long laneId, long firstOffset, long endOffset) {}
