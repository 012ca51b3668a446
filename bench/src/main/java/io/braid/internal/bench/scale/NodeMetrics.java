package io.braid.internal.bench.scale;

import io.braid.internal.bench.cluster.BraidNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** A node's page of metrics at one moment. */
record NodeMetrics(List<String> lines) {
    private static final int PATIENCE_MILLIS = 30_000;

    static NodeMetrics of(BraidNode node) throws IOException {
        URLConnection page =
                URI.create("http://" + node.httpAddress() + "/metrics").toURL().openConnection();
        page.setReadTimeout(PATIENCE_MILLIS);
        try (InputStream in = page.getInputStream()) {
            return new NodeMetrics(new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .toList());
        }
    }

    /** That of the first line with this start. */
    double value(String start) throws IOException {
        String line = lines.stream()
                .filter(each -> each.startsWith(start))
                .findFirst()
                .orElseThrow(() -> new IOException("The node's metrics lack " + start + "."));
        return Double.parseDouble(line.substring(line.lastIndexOf(' ') + 1));
    }

    double since(NodeMetrics earlier, String start) throws IOException {
        return value(start) - earlier.value(start);
    }
}
