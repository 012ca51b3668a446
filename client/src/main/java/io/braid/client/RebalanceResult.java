package io.braid.client;

/** What {@link Admin#rebalance} moved. */
public interface RebalanceResult {
    /** Virtual logs that went to another broker. */
    int movedLogs();

    /** Lanes that went to another virtual log. */
    int movedLanes();
}
