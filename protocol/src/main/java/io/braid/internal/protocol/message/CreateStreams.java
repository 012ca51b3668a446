package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Creates all of the streams or none.
 *
 * @param requestId random, and the same in a retry, which then gets the first outcome
 * @param skipExisting whether to pass over the names that are taken, instead of refusing all
 */
public record CreateStreams(long requestId, List<String> names, StreamSpec spec, boolean skipExisting)
        implements Request<CreateStreams.Result> {
    public CreateStreams(long requestId, List<String> names, StreamSpec spec) {
        this(requestId, names, spec, false);
    }

    /** The new streams have consecutive ids in the order named, and {@code spec} has the defaults filled in. */
    public record Result(long firstStreamId, StreamSpec spec) {}
}
