package io.braid.internal.protocol.message;

import java.util.List;

/** Asks which logs a broker owns, waiting for up to {@code waitMillis} while the answer still has {@code version}. */
public record WatchLogs(int nodeId, long incarnation, long version, int waitMillis)
        implements Request<WatchLogs.Result> {
    /**
     * A broker's share of the cluster's state.
     *
     * @param version above 0, and rises whenever anything else in the result changes
     * @param down the nodes that are taken for dead, which nobody should wait for
     */
    public record Result(long version, List<Assignment> logs, List<NodeAddress> nodes, int[] down) {}

    /**
     * A log that the broker owns.
     *
     * @param lanesVersion that of the log's latest change of lanes: see {@link ListLanes}
     * @param retireThrough the open segments up to this id should be replaced as soon as there are others, because one
     *     of their backups is down, leaving, failing or restarted, or because they have too few
     * @param full whether fewer than {@code minReplicas} backups have room. The log then refuses chunks, and writes its
     *     own entries to the disks' reserves. Becoming full raises the epoch, which drops the chunks that were stuck.
     * @param pool the same for shared logs of one home between which lanes may move. They belong on different cores.
     */
    public record Assignment(
            int logId,
            int epoch,
            Durability durability,
            int minReplicas,
            long lanesVersion,
            long retireThrough,
            boolean full,
            int pool) {}
}
