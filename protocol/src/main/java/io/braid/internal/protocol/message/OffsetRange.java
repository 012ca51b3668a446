package io.braid.internal.protocol.message;

/**
 * Offsets of a lane, up to but not including {@code endOffset}. A committed offset is the range from 0 to there.
 * Kafka's consumers add a {@code leaderEpoch} and {@code metadata}, which they get back with it.
 */
public record OffsetRange(
        String stream, long laneId, long firstOffset, long endOffset, int leaderEpoch, String metadata) {
    public static final int NO_EPOCH = -1;
    public static final int MAX_METADATA_LENGTH = 4096;

    public OffsetRange(String stream, long laneId, long firstOffset, long endOffset) {
        this(stream, laneId, firstOffset, endOffset, NO_EPOCH, "");
    }
}
