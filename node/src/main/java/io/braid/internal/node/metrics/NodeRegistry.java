package io.braid.internal.node.metrics;

import io.braid.internal.coordinator.LeaderGauges;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.distribution.DistributionStatisticConfig;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** A node's meters in Prometheus's terms. */
public final class NodeRegistry {
    /** The same for every timer, so that histograms can be added up across nodes. */
    private static final double[] BUCKET_NANOS = DoubleStream.of(
                    0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000, 2500, 5000, 10_000)
            .map(millis -> millis * 1e6)
            .toArray();

    /** Their names break Prometheus's conventions. */
    private static final Set<String> UNWANTED = Set.of("system.cpu.count", "process.cpu.time");

    private NodeRegistry() {}

    public static PrometheusMeterRegistry create() {
        PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        registry.config()
                .meterFilter(MeterFilter.deny(id -> UNWANTED.contains(id.getName())))
                .meterFilter(new MeterFilter() {
                    @Override
                    public DistributionStatisticConfig configure(Meter.Id id, DistributionStatisticConfig config) {
                        return id.getType() == Meter.Type.TIMER && id.getName().startsWith("braid.")
                                ? DistributionStatisticConfig.builder()
                                        .serviceLevelObjectives(BUCKET_NANOS)
                                        .build()
                                        .merge(config)
                                : config;
                    }
                });
        return registry;
    }

    /** Returns what stops listening to the collector. */
    public static AutoCloseable addJvm(MeterRegistry registry) {
        JvmGcMetrics collections = new JvmGcMetrics();
        Stream.of(
                        collections,
                        new JvmMemoryMetrics(),
                        new ProcessorMetrics(),
                        new FileDescriptorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        return collections;
    }

    public static void addCoordinator(MeterRegistry registry, LeaderGauges gauges) {
        Gauge.builder("braid.coordinator.leader", () -> gauges.isLeading() ? 1 : 0)
                .description("1 while this node leads the coordinators")
                .register(registry);
        Gauge.builder("braid.coordinator.oldest.transaction.seconds", gauges::oldestTransactionSeconds)
                .description("Age of the oldest undecided transaction, while this node leads")
                .register(registry);
        FunctionCounter.builder("braid.coordinator.failovers", gauges, each -> (double) each.failovers())
                .description("Nodes that were taken for dead while this node led")
                .register(registry);
    }
}
