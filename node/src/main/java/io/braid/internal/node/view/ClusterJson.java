package io.braid.internal.node.view;

import io.braid.client.ClusterStatus;
import io.braid.client.NodeStatus;
import io.braid.client.RepairProgress;
import io.braid.client.TransactionInfo;
import io.braid.client.TransactionToken;

/** A cluster's status, and its transactions. */
public final class ClusterJson {
    private ClusterJson() {}

    public static Json of(ClusterStatus status) {
        return new Json()
                .with("cluster_id", status.clusterId())
                .with("healthy", status.isHealthy())
                .with("problems", status.problems())
                .with("notices", status.notices())
                .with("repair", of(status.repair()))
                .with("transactions", status.transactions())
                .with(
                        "oldest_transaction",
                        status.oldestTransaction().map(ClusterJson::of).orElse(null))
                .with("leader", status.leaderId())
                .with("streams", status.streams())
                .with("virtual_logs", status.virtualLogs())
                .with("nodes", status.nodes().stream().map(ClusterJson::of).toList());
    }

    public static Json of(TransactionInfo transaction) {
        return new Json()
                .with("transactional_id", transaction.transactionalId())
                .with("state", state(transaction))
                .with("age_ms", transaction.age().toMillis())
                .with(
                        "token",
                        transaction.token().map(TransactionToken::toString).orElse(null))
                .with("note", transaction.note());
    }

    public static String state(TransactionInfo transaction) {
        return transaction.token().isPresent() ? "prepared" : "open";
    }

    private static Json of(RepairProgress repair) {
        return new Json()
                .with("segments_left", repair.segmentsLeft())
                .with("bytes_left", repair.bytesLeft())
                .with("bytes_done", repair.bytesDone());
    }

    private static Json of(NodeStatus node) {
        return new Json()
                .with("id", node.id())
                .with("address", node.address())
                .with("up", node.isUp())
                .with("roles", node.roles())
                .with("rack", node.rack())
                .with("virtual_logs", node.virtualLogs())
                .with("lanes", node.lanes())
                .with("bytes_per_s", node.bytesPerSecond())
                .with("replicas", node.replicas())
                .with("draining", node.isDraining())
                .with("free_bytes", node.freeBytes())
                .with("metrics", node.metrics());
    }
}
