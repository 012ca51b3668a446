package io.braid.internal.protocol.message;

import java.util.List;

/**
 * Asks for the next page of streams that start with {@code prefix} and were created or altered after {@code version},
 * and waits for up to {@code waitMillis} while there are none. Deletions are not listed. The answer may be a moment
 * old.
 *
 * @param version from an earlier answer, or from {@link ListStreams} or {@link LookupStreams}
 * @param alteredOnly leaves out the streams that are as they were created
 */
public record WatchStreams(String prefix, long version, boolean alteredOnly, int waitMillis)
        implements Request<WatchStreams.Result> {
    /** The changes up to {@code version}, which is never below the one asked for. */
    public record Result(long version, boolean more, List<StreamEntry> streams) {}
}
