package io.braid.internal.node.metrics;

import io.braid.internal.broker.core.BrokerMeters;
import io.braid.internal.protocol.message.Metric;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.distribution.CountAtBucket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * The figures that a node's heartbeats carry, by which any node can show all the others. Rates are worked out here,
 * since only this node knows the time between two readings.
 */
public final class HeartbeatMetrics {
    private static final Map<String, String> RATES = Map.of(
            BrokerMeters.RECORDS, "braid.recent.appended.records.per.second",
            BrokerMeters.APPENDED_BYTES, "braid.recent.appended.bytes.per.second",
            BrokerMeters.FETCHED_BYTES, "braid.recent.fetched.bytes.per.second");

    private final MeterRegistry meters;
    private final Map<String, Double> earlierCounts = new HashMap<>();
    private CountAtBucket[] earlierBuckets = new CountAtBucket[0];
    private long earlierNanos;

    public HeartbeatMetrics(MeterRegistry meters) {
        this.meters = meters;
    }

    public List<Metric> take(long nowNanos) {
        List<Metric> metrics = new ArrayList<>();
        for (Meter meter : meters.getMeters()) {
            String name = meter.getId().getName();
            boolean plain = meter.getId().getType() == Meter.Type.COUNTER
                    || meter.getId().getType() == Meter.Type.GAUGE;
            if (!plain || !name.startsWith("braid.") || name.startsWith(ClusterMeters.PREFIX)) {
                continue;
            }
            double value = meter.measure().iterator().next().getValue();
            metrics.add(new Metric(name, (long) value));
            String rate = RATES.get(name);
            if (rate != null) {
                double growth = value - Objects.requireNonNullElse(earlierCounts.put(name, value), value);
                metrics.add(new Metric(rate, Math.round(growth * 1e9 / Math.max(1, nowNanos - earlierNanos))));
            }
        }
        earlierNanos = nowNanos;
        addLatency(metrics);
        metrics.sort(Comparator.comparing(Metric::name));
        return metrics;
    }

    private void addLatency(List<Metric> metrics) {
        Timer timer = meters.find(BrokerMeters.PRODUCE_TIME).timer();
        CountAtBucket[] buckets =
                timer == null ? new CountAtBucket[0] : timer.takeSnapshot().histogramCounts();
        if (buckets.length > 0 && buckets.length == earlierBuckets.length) {
            double[] counts = IntStream.range(0, buckets.length)
                    .mapToDouble(i -> buckets[i].count() - earlierBuckets[i].count())
                    .toArray();
            double[] micros = Arrays.stream(buckets)
                    .mapToDouble(bucket -> bucket.bucket(TimeUnit.MICROSECONDS))
                    .toArray();
            if (counts[counts.length - 1] > 0) {
                metrics.add(new Metric("braid.recent.produce.p50.micros", quantile(0.5, micros, counts)));
                metrics.add(new Metric("braid.recent.produce.p99.micros", quantile(0.99, micros, counts)));
            }
        }
        earlierBuckets = buckets;
    }

    /**
     * Each count includes those before it. Values are taken to lie evenly within a bucket, as Prometheus takes them.
     */
    static long quantile(double share, double[] bounds, double[] counts) {
        double rank = share * counts[counts.length - 1];
        int bucket = 0;
        while (counts[bucket] < rank) {
            bucket++;
        }
        double lowerBound = bucket == 0 ? 0 : bounds[bucket - 1];
        double lowerCount = bucket == 0 ? 0 : counts[bucket - 1];
        return Math.round(
                lowerBound + (bounds[bucket] - lowerBound) * (rank - lowerCount) / (counts[bucket] - lowerCount));
    }
}
