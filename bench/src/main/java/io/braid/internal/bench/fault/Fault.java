package io.braid.internal.bench.fault;

import java.util.Locale;

/** What a chaos run does to a cluster. */
public enum Fault {
    KILL,
    KILL_TWO,
    KILL_ALL,
    TERMINATE,
    PAUSE,
    /** Nothing passes the node's data port. */
    PARTITION,
    /** Clients reach the node, and other nodes do not. */
    PARTITION_NODES,
    /** The node hears nothing from other nodes, or from clients, but what it has to say gets out. */
    PARTITION_REQUESTS,
    /** The node carries out requests, and nobody hears its replies. */
    PARTITION_REPLIES,
    WIPE,
    WIPE_REPLICAS,
    FLIP_BYTES,
    TRUNCATE_FILES,
    DELETE_FILES;

    boolean destroysData() {
        return compareTo(WIPE) >= 0;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
