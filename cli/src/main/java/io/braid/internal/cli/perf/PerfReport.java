package io.braid.internal.cli.perf;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What {@code braid perf} prints. */
record PerfReport(Workload workload, Lanes lanes, int replicas, Measurement measured, Totals totals) {

    String json() {
        ObjectNode json = JsonNodeFactory.instance
                .objectNode()
                .put("stream_prefix", lanes.prefix())
                .put("streams", workload.streams())
                .put("streamlets", workload.config().streamlets())
                .put("active_groups", workload.config().activeGroups())
                .put("replicas", replicas)
                .put("durability", durability())
                .put("producers", workload.producers())
                .put("consumers", workload.consumers())
                .put("chunk_size", workload.chunkBytes())
                .put("record_size", workload.recordBytes())
                .put("duration_s", measured.elapsed().toMillis() / 1e3)
                .put("acked_per_s", tenths(measured.acknowledgedPerSecond()))
                .put("read_per_s", tenths(measured.readPerSecond()));
        putLatency(json, "ack", measured.ack());
        putLatency(json, "e2e", measured.endToEnd());
        return json.put("acked", totals.acknowledged())
                .put("failed", totals.failed())
                .put("missing", totals.missing())
                .toString();
    }

    String text() {
        String text = line(
                        "streams       %,d named %s*, each with %,d streamlet(s) and %d replica(s), %s",
                        workload.streams(), lanes.prefix(), workload.config().streamlets(), replicas, durability())
                + rate("acknowledged", measured.acknowledgedPerSecond())
                + latency("send to ack", measured.ack());
        if (workload.consumers() > 0) {
            text += rate("read", measured.readPerSecond()) + latency("send to read", measured.endToEnd());
        }
        return text
                + line(
                        "in all        %,d acknowledged, %,d of them read back, %,d failed",
                        totals.acknowledged(), totals.acknowledged() - totals.missing(), totals.failed());
    }

    private String durability() {
        return workload.fsync() ? "fsync" : "replicated";
    }

    private String rate(String name, double perSecond) {
        return line("%-13s %,.0f records/s (%.1f MB/s)", name, perSecond, perSecond * workload.recordBytes() / 1e6);
    }

    private static String latency(String name, Measurement.@Nullable Latency latency) {
        return latency == null
                ? line("%-13s no samples", name)
                : line(
                        "%-13s p50 %.2f ms, p99 %.2f ms, max %.2f ms",
                        name, latency.p50Millis(), latency.p99Millis(), latency.maxMillis());
    }

    private static void putLatency(ObjectNode json, String name, Measurement.@Nullable Latency latency) {
        json.put(name + "_p50_ms", latency == null ? null : latency.p50Millis());
        json.put(name + "_p99_ms", latency == null ? null : latency.p99Millis());
        json.put(name + "_max_ms", latency == null ? null : latency.maxMillis());
    }

    private static double tenths(double value) {
        return Math.round(value * 10) / 10.0;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the product's class path.
    private static String line(String format, Object... values) {
        return String.format(Locale.ROOT, format, values) + System.lineSeparator();
    }
}
