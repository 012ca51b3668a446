package io.braid.client;

import static java.util.Objects.requireNonNull;

import io.braid.internal.client.Arguments;

/**
 * One ordered sequence of records in a stream.
 *
 * @param lane which of the streamlet's lanes; 0 unless the stream has several active groups
 */
public record StreamLane(String stream, int streamlet, int lane) {
    public StreamLane {
        requireNonNull(stream, "stream");
        Arguments.notNegative("A streamlet", streamlet);
        Arguments.notNegative("A lane", lane);
    }

    public Position at(long offset) {
        return new Position(stream, streamlet, lane, offset);
    }

    @Override
    public String toString() {
        return stream + "/" + streamlet + "/" + lane;
    }
}
