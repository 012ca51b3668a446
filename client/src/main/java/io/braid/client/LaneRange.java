package io.braid.client;

import static java.util.Objects.requireNonNull;

import io.braid.internal.client.Arguments;

/** The offsets of a lane from {@code firstOffset} up to, but not including, {@code endOffset}. */
public record LaneRange(StreamLane lane, long firstOffset, long endOffset) {
    public LaneRange {
        requireNonNull(lane, "lane");
        Arguments.notNegative("An offset", firstOffset);
        if (endOffset < firstOffset) {
            throw new IllegalArgumentException(
                    "A range that starts at offset " + firstOffset + " cannot end at " + endOffset + ".");
        }
    }

    @Override
    public String toString() {
        return lane + "@" + firstOffset + ".." + endOffset;
    }
}
