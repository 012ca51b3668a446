package io.braid.internal.node.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.broker.core.BrokerMeters;
import io.braid.internal.protocol.message.Metric;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HeartbeatMetricsTest {
    @Test
    void ratesAndPercentilesAreOfTheTimeSinceTheLastHeartbeat() {
        MeterRegistry registry = NodeRegistry.create();
        BrokerMeters broker = new BrokerMeters(registry);
        HeartbeatMetrics metrics = new HeartbeatMetrics(registry);
        broker.records.increment(7);
        broker.produceTime.record(Duration.ofSeconds(3));
        metrics.take(0);
        broker.records.increment(1000);
        IntStream.range(0, 100).forEach(i -> broker.produceTime.record(Duration.ofMillis(7)));

        assertThat(metrics.take(2_000_000_000))
                .contains(
                        new Metric("braid.broker.appended.records", 1007),
                        new Metric("braid.recent.appended.records.per.second", 500),
                        new Metric("braid.recent.produce.p50.micros", 7500),
                        new Metric("braid.recent.produce.p99.micros", 9950));
        assertThat(metrics.take(3_000_000_000L))
                .noneMatch(metric -> metric.name().endsWith("micros"));
    }
}
