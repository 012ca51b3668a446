package io.braid.internal.cli.perf;

import java.time.Duration;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** What happened during one interval of a load. A latency is null when no timed record completed in it. */
public record Measurement(
        Duration elapsed,
        long acknowledged,
        long read,
        @Nullable Latency ack,
        @Nullable Latency endToEnd) {

    public double acknowledgedPerSecond() {
        return acknowledged * 1e9 / elapsed.toNanos();
    }

    public double readPerSecond() {
        return read * 1e9 / elapsed.toNanos();
    }

    public record Latency(double p50Millis, double p99Millis, double maxMillis) {

        static @Nullable Latency of(Histogram nanos) {
            if (nanos.getTotalCount() == 0) {
                return null;
            }
            return new Latency(
                    millis(nanos.getValueAtPercentile(50)),
                    millis(nanos.getValueAtPercentile(99)),
                    millis(nanos.getMaxValue()));
        }

        private static double millis(long nanos) {
            return Math.round(nanos / 1e3) / 1e3;
        }
    }
}
