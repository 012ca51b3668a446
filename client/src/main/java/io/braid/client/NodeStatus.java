package io.braid.client;

import java.util.List;
import java.util.Map;

/** One node in a {@link ClusterStatus}. */
public interface NodeStatus {
    int id();

    /** {@code HOST:PORT}. */
    String address();

    /** Empty when none is named. */
    String rack();

    /** Some of {@code broker}, {@code backup} and {@code coordinator}. */
    List<String> roles();

    boolean isUp();

    /** How many virtual logs the node's broker owns. */
    int virtualLogs();

    /** How many lanes its broker takes the writes of. */
    long lanes();

    /** How many virtual segments it may hold a copy of. */
    int replicas();

    /** What its virtual logs have taken lately. */
    long bytesPerSecond();

    /** Whether it is being emptied. That is done when it has no virtual logs and no replicas. */
    boolean isDraining();

    /** Free space on the node's disk. */
    long freeBytes();

    /** The node's counters and gauges as of its last heartbeat, in order of name. */
    Map<String, Long> metrics();
}
