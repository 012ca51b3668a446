package io.braid.internal.kafka.cluster;

import io.braid.internal.protocol.message.ListenerAddress;
import io.braid.internal.protocol.message.LookupTopics;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.kafka.common.Node;

/** The cluster's brokers, in order of id. */
public final class Brokers {
    private final List<LookupTopics.BrokerRow> rows;
    private final int backups;

    Brokers(List<LookupTopics.BrokerRow> rows, int backups) {
        this.rows = rows;
        this.backups = backups;
    }

    /** How many replicas a new topic can have. */
    public int backups() {
        return backups;
    }

    public List<Integer> ids() {
        return rows.stream().map(LookupTopics.BrokerRow::nodeId).toList();
    }

    /** By id, those that are up and have the listener. */
    public NavigableMap<Integer, Node> reachable(String listener) {
        NavigableMap<Integer, Node> nodes = new TreeMap<>();
        for (LookupTopics.BrokerRow row : rows) {
            for (ListenerAddress each : row.listeners()) {
                if (row.up() && each.listener().equals(listener)) {
                    nodes.put(
                            row.nodeId(),
                            new Node(
                                    row.nodeId(),
                                    each.address().host(),
                                    each.address().port(),
                                    row.rack().isEmpty() ? null : row.rack()));
                }
            }
        }
        return nodes;
    }
}
