package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Creates all of the streams or none.
 *
 * @param requestId random, and the same in a retry, which then gets the first outcome
 */
public record CreateStreams(long requestId, List<String> names, StreamSpec spec)
        implements Request<CreateStreams.Result> {
    /** The streams have consecutive ids in the order named, and {@code spec} has the defaults filled in. */
    public record Result(long firstStreamId, StreamSpec spec) {}
}
