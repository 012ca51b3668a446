package io.braid.internal.bench.scale;

import io.braid.internal.bench.cluster.BraidNode;
import java.io.IOException;

/**
 * What a node holds at one moment.
 *
 * @param directBytes beside its segments, which good clients fill
 */
record NodeUse(long heapBytes, long directBytes, int connections, int openFiles) {
    /** It has the node collect its garbage first. */
    static NodeUse of(BraidNode node) throws IOException {
        long heapBytes = node.liveHeapBytes();
        NodeMetrics metrics = NodeMetrics.of(node);
        return new NodeUse(
                heapBytes,
                (long) (metrics.value("jvm_buffer_memory_used_bytes{id=\"direct\"")
                        + metrics.value("braid_placement_mapped_bytes")
                        - metrics.value("braid_broker_segment_bytes")),
                (int) metrics.value("braid_node_connections"),
                (int) metrics.value("process_files_open_files"));
    }
}
