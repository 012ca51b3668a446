package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Deletes all of the streams or none.
 *
 * @param requestId random, and the same in a retry, which then gets the first outcome
 */
public record DeleteStreams(long requestId, List<String> names) implements Request<Done> {}
