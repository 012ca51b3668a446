package io.braid.internal.protocol.message;

import java.util.List;

/** Lists up to {@code limit} virtual logs whose ids are above {@code after}, in order. */
public record ListLogs(int after, int limit) implements Request<ListLogs.Result> {
    public static final int MAX_LOGS = 1000;

    public record Result(List<Listed> logs, boolean more) {}

    /**
     * One log.
     *
     * @param served whether its broker has said that it takes writes
     * @param backups those of the segment that is being written
     * @param sealedBytes one copy of its sealed segments
     */
    public record Listed(
            int logId,
            int brokerId,
            int epoch,
            boolean served,
            int replicas,
            Durability durability,
            int[] backups,
            long lanes,
            long bytesPerSecond,
            int sealedSegments,
            long sealedBytes) {}
}
