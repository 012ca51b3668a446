package io.braid.internal.bench.cluster;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.braid.client.Security;
import io.braid.internal.cli.perf.BraidTarget;
import io.braid.internal.cli.perf.Lanes;
import io.braid.internal.cli.perf.LoadTarget;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Braid as a user starts it, with {@code braid local}. */
public final class BraidCluster implements Cluster {
    private static final String LAUNCHER = "local";
    private static final long EMPTY_BYTES = 256 << 20;

    private final List<BraidNode> nodes = new ArrayList<>();
    private final ProcessGroup group;
    private boolean kafkaClients;
    private Security security = Security.none();

    private BraidCluster(ProcessGroup group) {
        this.group = group;
    }

    /** Each of the settings is a {@code KEY=VALUE} for every node. */
    public static BraidCluster start(ProcessGroup group, List<String> braidCommand, int count, List<String> settings)
            throws IOException, InterruptedException {
        for (int id = 0; id < count; id++) {
            // The nodes write through these links, so that their logs outlast the data folder.
            Path log = Files.write(group.log("node-" + id), new byte[0]).toAbsolutePath();
            Files.createSymbolicLink(group.dataFolder().resolve("node-" + id + ".log"), log);
        }
        List<String> command = new ArrayList<>(braidCommand);
        command.addAll(List.of("local", "--port", "0", "--nodes", String.valueOf(count)));
        command.addAll(List.of("--dir", group.dataFolder().toString()));
        settings.forEach(setting -> command.addAll(List.of("--set", setting)));
        group.start(LAUNCHER, command);
        group.awaitLine(LAUNCHER, "ready");

        BraidCluster cluster = new BraidCluster(group);
        Path description = group.dataFolder().resolve("cluster.json");
        for (JsonNode node : new ObjectMapper().readTree(description.toFile()).required("nodes")) {
            cluster.nodes.add(new BraidNode(group, node));
        }
        return cluster;
    }

    /** The same with TLS on every port and users on. Its load logs in. */
    public static BraidCluster startSecure(ProcessGroup group, List<String> braidCommand, List<String> settings)
            throws IOException, InterruptedException {
        ClusterSecrets secrets = new ClusterSecrets(group.dataFolder());
        List<String> all = new ArrayList<>(secrets.nodeSettings());
        all.addAll(settings);
        BraidCluster cluster = start(group, braidCommand, BROKERS, all);
        cluster.security = secrets.createUser(cluster.addresses());
        return cluster;
    }

    /** In order of id. */
    public List<BraidNode> nodes() {
        return nodes;
    }

    /** Starts one more node by hand, with the settings of the last. */
    public BraidNode addNode() throws IOException {
        BraidNode node = new BraidNode(nodes.get(nodes.size() - 1), nodes.size());
        nodes.add(node);
        return node;
    }

    public String addresses() {
        return nodes.stream().map(node -> node.address().toString()).collect(Collectors.joining(","));
    }

    public String kafkaAddresses() {
        return nodes.stream().map(BraidNode::kafkaAddress).collect(Collectors.joining(","));
    }

    /** Whether its load is to come from Apache Kafka's clients, in place of its own. */
    public BraidCluster withKafkaClients(boolean wanted) {
        kafkaClients = wanted;
        return this;
    }

    public boolean hasKafkaClients() {
        return kafkaClients;
    }

    @Override
    public List<ProcessHandle> servers() {
        return nodes.stream().map(BraidNode::process).toList();
    }

    @Override
    public LoadTarget connect() {
        return kafkaClients ? new KafkaTarget(kafkaAddresses()) : new BraidTarget(addresses(), security);
    }

    @Override
    public void awaitDeletion(Lanes lanes) throws IOException, InterruptedException {
        group.await(
                "Braid to free its disks",
                () -> nodes.stream().mapToLong(BraidNode::replicaBytes).sum() < EMPTY_BYTES);
    }
}
