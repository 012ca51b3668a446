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

    /** Free space on the node's disk. */
    long freeBytes();

    /** The node's counters and gauges as of its last heartbeat, in order of name. */
    Map<String, Long> metrics();
}
