package io.braid.internal.coordinator;

import java.time.Duration;
import java.util.List;

/**
 * Who a voter is, who all the voters are, and how patient it is as their leader.
 *
 * @param failureTimeout how long a node may be silent before it is down
 * @param repairDelay how long a node may be down before its replicas are made again elsewhere
 * @param autoBalance whether logs and lanes move between brokers to even out load, without being asked to
 */
public record CoordinatorConfig(
        String clusterId,
        int nodeId,
        List<Integer> voterIds,
        Duration failureTimeout,
        Duration repairDelay,
        boolean autoBalance) {
    public CoordinatorConfig {
        voterIds = voterIds.stream().sorted().toList();
    }
}
