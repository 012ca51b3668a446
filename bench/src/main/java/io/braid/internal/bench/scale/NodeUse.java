package io.braid.internal.bench.scale;

import io.braid.internal.bench.cluster.BraidNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.List;

/**
 * What a node holds at one moment.
 *
 * @param directBytes beside its segments, which good clients fill
 */
record NodeUse(long heapBytes, long directBytes, int connections, int openFiles) {
    private static final int PATIENCE_MILLIS = 30_000;

    /** It has the node collect its garbage first. */
    static NodeUse of(BraidNode node) throws IOException {
        long heapBytes = node.liveHeapBytes();
        URLConnection page =
                URI.create("http://" + node.httpAddress() + "/metrics").toURL().openConnection();
        page.setReadTimeout(PATIENCE_MILLIS);
        try (InputStream in = page.getInputStream()) {
            List<String> lines = new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList();
            return new NodeUse(
                    heapBytes,
                    value(lines, "jvm_buffer_memory_used_bytes{id=\"direct\"")
                            + value(lines, "braid_placement_mapped_bytes")
                            - value(lines, "braid_broker_segment_bytes"),
                    (int) value(lines, "braid_node_connections"),
                    (int) value(lines, "process_files_open_files"));
        }
    }

    private static long value(List<String> lines, String start) throws IOException {
        String line = lines.stream()
                .filter(each -> each.startsWith(start))
                .findFirst()
                .orElseThrow(() -> new IOException("The node's metrics lack " + start + "."));
        return (long) Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1));
    }
}
