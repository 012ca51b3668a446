package io.braid.internal.client.admin;

import static java.util.Objects.requireNonNull;

import io.braid.client.ClusterStatus;
import io.braid.client.NodeStatus;
import io.braid.client.RebalanceResult;
import io.braid.client.RepairProgress;
import io.braid.client.StreamConfig;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.client.TransactionInfo;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Rebalance;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.UnaryOperator;

/** Translates between the public descriptions of streams and clusters and those on the wire. */
public final class Descriptions {
    private Descriptions() {}

    public static StreamSpec specOf(StreamConfig config) {
        return new StreamSpec(
                        config.streamlets(),
                        config.activeGroups(),
                        config.replicas(),
                        Durability.valueOf(config.durability().name()),
                        config.virtualLogs(),
                        config.maxRecordBytes(),
                        config.minReplicas())
                .withRetention(
                        config.retention().map(Duration::toMillis).orElse(0L),
                        config.retentionBytes().orElse(0));
    }

    /** Names only what {@code change} changes, so that it undoes nothing that another caller has altered meanwhile. */
    static AlterStream alterationOf(StreamEntry stream, UnaryOperator<StreamConfig> change) {
        StreamConfig before = of(stream).config();
        StreamConfig after = requireNonNull(change.apply(before), "the changed config");
        if (!after.withStreamlets(before.streamlets())
                .withoutRetention()
                .withoutRetentionBytes()
                .equals(before.withoutRetention().withoutRetentionBytes())) {
            throw new IllegalArgumentException("Only a stream's streamlets and retention can be altered. '"
                    + stream.name() + "' has " + before + ", which cannot become " + after + ".");
        }
        StreamSpec was = stream.spec();
        StreamSpec spec = specOf(after);
        return new AlterStream(
                stream.name(),
                stream.streamId(),
                spec.streamlets() == was.streamlets() ? AlterStream.KEEP : spec.streamlets(),
                spec.retentionMillis() == was.retentionMillis() ? AlterStream.KEEP : spec.retentionMillis(),
                spec.retentionBytes() == was.retentionBytes() ? AlterStream.KEEP : spec.retentionBytes(),
                false);
    }

    static RebalanceResult of(Rebalance.Result result) {
        return new KnownMoves(result.movedLogs(), result.movedLanes());
    }

    public static StreamInfo of(StreamEntry stream) {
        return new KnownStream(stream);
    }

    static ClusterStatus of(DescribeCluster.Result cluster, Cluster connected) {
        return new KnownCluster(
                cluster.clusterId(),
                cluster.leaderId(),
                cluster.streams(),
                cluster.logs(),
                cluster.nodes().stream().map(Descriptions::of).toList(),
                cluster.problems(),
                cluster.notices(),
                new KnownRepair(
                        cluster.repair().segmentsLeft(),
                        cluster.repair().bytesLeft(),
                        cluster.repair().bytesDone()),
                cluster.transactions().count(),
                cluster.transactions().oldest().stream()
                        .findFirst()
                        .map(oldest -> TransactionAdmin.describe(oldest, connected)));
    }

    private static NodeStatus of(DescribeCluster.NodeStatus node) {
        Map<String, Long> metrics = new TreeMap<>();
        node.metrics().forEach(metric -> metrics.put(metric.name(), metric.value()));
        return new KnownNode(
                node.nodeId(),
                node.address().toString(),
                node.rack(),
                node.roles().stream()
                        .map(role -> role.name().toLowerCase(Locale.ROOT))
                        .toList(),
                node.up(),
                node.logs(),
                node.lanes(),
                node.replicas(),
                node.bytesPerSecond(),
                node.draining(),
                node.freeBytes(),
                Collections.unmodifiableMap(metrics));
    }

    private record KnownStream(StreamEntry entry) implements StreamInfo {
        @Override
        public String name() {
            return entry.name();
        }

        @Override
        public long id() {
            return entry.streamId();
        }

        @Override
        public StreamConfig config() {
            StreamSpec spec = entry.spec();
            StreamConfig config = StreamConfig.defaults()
                    .withStreamlets(spec.streamlets())
                    .withActiveGroups(spec.activeGroups())
                    .withReplicas(spec.replicas())
                    .withMinReplicas(spec.minReplicas())
                    .withDurability(
                            io.braid.client.Durability.valueOf(spec.durability().name()))
                    .withVirtualLogs(spec.virtualLogs())
                    .withMaxRecordBytes(spec.maxRecordBytes());
            if (spec.retentionMillis() > 0) {
                config = config.withRetention(Duration.ofMillis(spec.retentionMillis()));
            }
            return spec.retentionBytes() > 0 ? config.withRetentionBytes(spec.retentionBytes()) : config;
        }

        @Override
        public boolean isSealed() {
            return entry.sealed();
        }

        @Override
        public List<StreamLane> lanes() {
            return Route.lanesOf(entry);
        }

        @Override
        public String toString() {
            return name() + " " + config();
        }
    }

    private record KnownCluster(
            String clusterId,
            int leaderId,
            int streams,
            int virtualLogs,
            List<NodeStatus> nodes,
            List<String> problems,
            List<String> notices,
            RepairProgress repair,
            int transactions,
            Optional<TransactionInfo> oldestTransaction)
            implements ClusterStatus {}

    private record KnownMoves(int movedLogs, int movedLanes) implements RebalanceResult {}

    private record KnownRepair(int segmentsLeft, long bytesLeft, long bytesDone) implements RepairProgress {}

    private record KnownNode(
            int id,
            String address,
            String rack,
            List<String> roles,
            boolean isUp,
            int virtualLogs,
            long lanes,
            int replicas,
            long bytesPerSecond,
            boolean isDraining,
            long freeBytes,
            Map<String, Long> metrics)
            implements NodeStatus {}
}
