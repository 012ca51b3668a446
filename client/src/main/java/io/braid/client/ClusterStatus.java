package io.braid.client;

import java.util.List;
import java.util.Optional;

/** The cluster as its leading coordinator saw it at one moment. */
public interface ClusterStatus {
    String clusterId();

    /** The node id of the leading coordinator. */
    int leaderId();

    int streams();

    int virtualLogs();

    List<NodeStatus> nodes();

    /** One sentence for each thing that is wrong. */
    List<String> problems();

    /** One sentence for each thing that is past mending, such as lost records. These do not count against health. */
    List<String> notices();

    RepairProgress repair();

    /** How many transactions are open or prepared. */
    int transactions();

    /** The one of those that has held readers back for longest. */
    Optional<TransactionInfo> oldestTransaction();

    default boolean isHealthy() {
        return problems().isEmpty();
    }
}
