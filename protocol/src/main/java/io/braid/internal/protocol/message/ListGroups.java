package io.braid.internal.protocol.message;

import java.util.List;

/** Lists up to {@code limit} of the groups in a log's span of a lane, from the one that has {@code fromOffset} on. */
public record ListGroups(int logId, long laneId, long fromOffset, int limit) implements Request<ListGroups.Result> {
    public static final int MAX_GROUPS = 256;

    /** {@code moved} says that the lane goes on in another log. */
    public record Result(List<Group> groups, boolean more, boolean moved) {}

    /** The offsets that can be read of a group, which are never none. A closed one takes no more. */
    public record Group(int number, long firstOffset, long endOffset, boolean closed) {}
}
