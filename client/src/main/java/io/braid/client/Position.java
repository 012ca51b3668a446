package io.braid.client;

import static java.util.Objects.requireNonNull;

import io.braid.internal.client.Arguments;

/** Where a record is, or will be. Offsets rise within a lane, and may have gaps. */
public record Position(String stream, int streamlet, int lane, long offset) {
    public Position {
        requireNonNull(stream, "stream");
        Arguments.notNegative("A streamlet", streamlet);
        Arguments.notNegative("A lane", lane);
        Arguments.notNegative("An offset", offset);
    }

    public StreamLane streamLane() {
        return new StreamLane(stream, streamlet, lane);
    }

    @Override
    public String toString() {
        return streamLane() + "@" + offset;
    }
}
