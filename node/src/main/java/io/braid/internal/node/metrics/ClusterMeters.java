package io.braid.internal.node.metrics;

import io.braid.client.BraidException;
import io.braid.client.ClusterStatus;
import io.braid.client.NodeStatus;
import io.braid.internal.node.console.OwnClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.ToLongFunction;

/** The gauges of the whole cluster. Only the leader has them, so that a sum over all nodes is right. For one thread. */
public final class ClusterMeters {
    static final String PREFIX = "braid.cluster.";

    private final MeterRegistry registry;
    private final OwnClient client;
    private final BooleanSupplier leading;
    private final LagSurvey lags;
    private final Map<MultiGauge, ToLongFunction<ClusterStatus>> gauges = new LinkedHashMap<>();
    private final MultiGauge groups;
    private final MultiGauge totalLag;
    private final MultiGauge lag;

    public ClusterMeters(MeterRegistry registry, OwnClient client, BooleanSupplier leading, LagSurvey lags) {
        this.registry = registry;
        this.client = client;
        this.leading = leading;
        this.lags = lags;
        add(
                "problems",
                "Problems that `braid cluster status` names",
                status -> status.problems().size());
        add(
                "notices",
                "Logs that may have lost records",
                status -> status.notices().size());
        add("nodes", "Registered nodes", status -> status.nodes().size());
        add(
                "down.nodes",
                "Nodes that are down",
                status -> status.nodes().stream().filter(node -> !node.isUp()).count());
        add("streams", "Streams", ClusterStatus::streams);
        add(
                "lanes",
                "Lanes",
                status -> status.nodes().stream().mapToLong(NodeStatus::lanes).sum());
        add("virtual.logs", "Virtual logs", ClusterStatus::virtualLogs);
        add(
                "under.replicated.segments",
                "Sealed segments with too few verified copies",
                status -> status.repair().segmentsLeft());
        add(
                "repair.left.bytes",
                "Bytes that repair has yet to copy or verify",
                status -> status.repair().bytesLeft());
        add("transactions", "Undecided transactions", ClusterStatus::transactions);
        groups = gauge("consumer.groups", "Consumer groups");
        totalLag = gauge("consumer.lag.records", "Lag of all consumer groups together");
        lag = gauge(
                "consumer.group.lag.records",
                "Lag of each of the " + LagSurvey.MAX_NAMED + " consumer groups that have most");
    }

    /** Call it before each scrape. */
    public void refresh() {
        Optional<ClusterStatus> status = leading.getAsBoolean() ? ask() : Optional.empty();
        if (status.isEmpty()) {
            lags.forget();
        }
        Optional<LagSurvey.Lags> survey = status.flatMap(known -> lags.refresh());
        gauges.forEach((gauge, value) -> set(gauge, status.map(value::applyAsLong)));
        set(groups, survey.map(LagSurvey.Lags::groups));
        set(totalLag, survey.map(LagSurvey.Lags::totalLag));
        lag.register(
                survey.stream()
                        .flatMap(known -> known.worst().stream())
                        .map(group -> MultiGauge.Row.of(Tags.of("consumer_group", group.name()), group.lag()))
                        .toList(),
                true);
    }

    private static void set(MultiGauge gauge, Optional<? extends Number> value) {
        gauge.register(
                value.map(known -> MultiGauge.Row.of(Tags.empty(), known)).stream()
                        .toList(),
                true);
    }

    private Optional<ClusterStatus> ask() {
        try {
            return Optional.of(client.admin().clusterStatus());
        } catch (BraidException lostTheLead) {
            return Optional.empty();
        }
    }

    private void add(String name, String description, ToLongFunction<ClusterStatus> value) {
        gauges.put(gauge(name, description), value);
    }

    private MultiGauge gauge(String name, String description) {
        return MultiGauge.builder(PREFIX + name).description(description).register(registry);
    }
}
