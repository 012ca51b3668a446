package io.braid.internal.protocol.message;

import java.util.List;

/** Lists, in order of id, the next page of sealed segments after {@code after} that name a backup as a replica. */
public record ListReplicas(int nodeId, long after) implements Request<ListReplicas.Result> {
    public record Result(List<Sealed> segments, boolean more) {}

    public record Sealed(int logId, long segmentId, int length) {}
}
