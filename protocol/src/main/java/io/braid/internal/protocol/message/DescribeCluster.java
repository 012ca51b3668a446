package io.braid.internal.protocol.message;

import io.braid.internal.protocol.runtime.Address;
import java.util.List;

/** Asks for the cluster's nodes and health. The node that takes it from a client sets {@code listener}. */
public record DescribeCluster(String listener) implements Request<DescribeCluster.Result> {
    public DescribeCluster() {
        this(ListenerAddress.MAIN);
    }

    /**
     * The state of the cluster.
     *
     * @param problems a sentence each; the cluster is healthy when there are none
     * @param notices sentences about what is past mending, such as logs that have lost records
     */
    public record Result(
            String clusterId,
            int leaderId,
            int streams,
            int logs,
            List<NodeStatus> nodes,
            List<String> problems,
            List<String> notices,
            Repair repair,
            Transactions transactions) {}

    /** How many transactions are undecided, and the oldest unless none is. */
    public record Transactions(int count, List<ListTransactions.Listed> oldest) {}

    /**
     * How far repair has got.
     *
     * @param segmentsLeft sealed segments with fewer than R verified copies on nodes that are up
     * @param bytesLeft of their missing copies
     * @param bytesDone verified or copied since there last were none
     */
    public record Repair(int segmentsLeft, long bytesLeft, long bytesDone) {}

    /**
     * One node.
     *
     * @param lanes those whose writes it takes
     * @param replicas the segments of which it may hold some
     * @param bytesPerSecond what its logs have taken lately
     */
    public record NodeStatus(
            int nodeId,
            Address address,
            String rack,
            List<Role> roles,
            boolean up,
            int logs,
            long freeBytes,
            List<Metric> metrics,
            long lanes,
            int replicas,
            long bytesPerSecond,
            boolean draining) {}
}
