package io.braid.internal.protocol.message;

import io.braid.internal.protocol.runtime.Address;
import java.util.List;

/** Asks for the cluster's nodes and health. */
public record DescribeCluster() implements Request<DescribeCluster.Result> {
    /** The cluster is healthy when there are no {@code problems}, each of which is a sentence. */
    public record Result(
            String clusterId, int leaderId, int streams, int logs, List<NodeStatus> nodes, List<String> problems) {}

    public record NodeStatus(
            int nodeId,
            Address address,
            String rack,
            List<Role> roles,
            boolean up,
            int logs,
            long freeBytes,
            List<Metric> metrics) {}
}
