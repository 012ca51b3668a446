package io.braid.internal.protocol.message;

import java.util.List;

/** Lists, in order of name, up to {@code limit} streams that start with {@code prefix} and come after {@code after}. */
public record ListStreams(String prefix, String after, int limit) implements Request<ListStreams.Result> {
    /** {@link WatchStreams} from {@code version} lists what changes after this answer. */
    public record Result(List<StreamEntry> streams, boolean more, long version) {}
}
