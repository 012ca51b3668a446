package io.braid.internal.coordinator;

import java.util.List;

/** Who a voter is, and who all the voters are. */
public record CoordinatorConfig(String clusterId, int nodeId, List<Integer> voterIds) {
    public CoordinatorConfig {
        voterIds = voterIds.stream().sorted().toList();
    }
}
