package io.braid.node;

import static java.util.Objects.requireNonNull;

import io.braid.internal.node.FreePorts;
import io.braid.internal.node.Node;
import io.braid.internal.node.NodeException;
import io.braid.internal.node.settings.Listener;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.internal.node.settings.SettingsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A real cluster inside this process, with sockets on loopback and files in a temporary folder.
 *
 * <pre>{@code
 * try (EmbeddedCluster cluster = EmbeddedCluster.start(3);
 *         Braid braid = Braid.connect(cluster.servers())) {
 *     ...
 * }
 * }</pre>
 */
public final class EmbeddedCluster implements AutoCloseable {
    private static final int MAX_NODES = 16;
    private static final int READY_SECONDS = 120;
    private static final Map<String, String> DEFAULTS = Map.of(
            "node.cores",
            "1",
            "memory",
            "4GiB",
            "segment.memory",
            "32MiB",
            "http.listen",
            "none",
            "kafka.rebalance-delay",
            "0s");
    private static final Set<String> OWN_SETTINGS = Set.of(
            "node.id",
            "node.roles",
            "data.dir",
            "listen",
            "advertise",
            "external.listen",
            "external.advertise",
            "kafka.listen",
            "kafka.advertise",
            "kafka.external.listen",
            "kafka.external.advertise",
            "coordinators");

    private final Path directory;
    private final List<NodeSettings> layout = new ArrayList<>();
    private final List<Node> nodes = new ArrayList<>();

    private EmbeddedCluster(Path directory) {
        this.directory = directory;
    }

    /**
     * Starts a cluster and returns when it is ready.
     *
     * @param nodes from 1 to 16
     */
    public static EmbeddedCluster start(int nodes) {
        return start(nodes, Map.of());
    }

    /**
     * Starts a cluster whose nodes all have {@code settings}, and returns when it is ready. Unless those say otherwise,
     * each node has one core, 32 MiB of segment memory and no console, and a new consumer group of Kafka's does not
     * wait for more members.
     *
     * @param nodes from 1 to 16
     * @throws IllegalArgumentException when a setting is wrong, or is one that the cluster chooses itself
     * @throws IllegalStateException when the cluster cannot start
     */
    public static EmbeddedCluster start(int nodes, Map<String, String> settings) {
        if (nodes < 1 || nodes > MAX_NODES) {
            throw new IllegalArgumentException(
                    "An embedded cluster has 1 to " + MAX_NODES + " nodes, not " + nodes + ".");
        }
        for (String key : settings.keySet()) {
            if (OWN_SETTINGS.contains(key)) {
                throw new IllegalArgumentException("An embedded cluster chooses " + key + " itself. Leave it out.");
            }
        }
        EmbeddedCluster cluster;
        try {
            cluster = new EmbeddedCluster(Files.createTempDirectory("braid-"));
        } catch (IOException e) {
            throw new IllegalStateException("Cannot make a temporary folder for the cluster: " + e.getMessage(), e);
        }
        try {
            cluster.plan(nodes, settings);
            cluster.startNodes();
            return cluster;
        } catch (RuntimeException e) {
            cluster.close();
            throw e instanceof SettingsException ? new IllegalArgumentException(e.getMessage(), e) : e;
        }
    }

    /** The nodes' addresses, for {@code Braid.connect}. */
    public String servers() {
        return layout.stream().map(node -> node.advertise().toString()).collect(Collectors.joining(","));
    }

    /** The nodes' addresses for Kafka's clients, as their {@code bootstrap.servers}. */
    public String kafkaServers() {
        return layout.stream()
                .flatMap(node -> node.listeners().stream())
                .filter(Listener::speaksKafka)
                .map(listener -> listener.advertised().toString())
                .collect(Collectors.joining(","));
    }

    /** Stops every node, and starts them again with the same data and addresses. */
    public synchronized void restart() {
        stopNodes();
        startNodes();
    }

    /** Stops the cluster and deletes its data. */
    @Override
    public synchronized void close() {
        stopNodes();
        if (!Files.exists(directory)) {
            return;
        }
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot delete the cluster's data in " + directory, e);
        }
    }

    private void plan(int count, Map<String, String> settings) {
        int voters = count < 3 ? 1 : 3;
        List<Integer> ports = FreePorts.pick(2 * count + voters);
        String coordinators = IntStream.range(0, voters)
                .mapToObj(id -> id + "@127.0.0.1:" + ports.get(id) + ":" + ports.get(count + id))
                .collect(Collectors.joining(","));
        for (int id = 0; id < count; id++) {
            Map<String, String> values = new HashMap<>(DEFAULTS);
            values.putAll(settings);
            values.put("node.id", Integer.toString(id));
            values.put("data.dir", directory.resolve("node-" + id).toString());
            values.put("listen", "127.0.0.1:" + ports.get(id));
            values.put("kafka.listen", "127.0.0.1:" + ports.get(count + voters + id));
            values.put("coordinators", coordinators);
            if (id > 0) {
                values.put("http.listen", "none");
            }
            layout.add(NodeSettings.from(values));
        }
    }

    private void startNodes() {
        CompletableFuture<Void> failed = new CompletableFuture<>();
        try {
            for (NodeSettings settings : layout) {
                Node node = Node.start(settings);
                nodes.add(node);
                node.ready().exceptionally(failure -> {
                    failed.completeExceptionally(failure);
                    return null;
                });
            }
            CompletableFuture<?>[] ready = nodes.stream().map(Node::ready).toArray(CompletableFuture<?>[]::new);
            CompletableFuture.anyOf(CompletableFuture.allOf(ready), failed)
                    .orTimeout(READY_SECONDS, TimeUnit.SECONDS)
                    .join();
        } catch (NodeException | CompletionException e) {
            Throwable cause = e instanceof CompletionException ? requireNonNull(e.getCause()) : e;
            String reason = cause instanceof TimeoutException
                    ? "It was not ready after " + READY_SECONDS + " s."
                    : cause.getMessage();
            throw new IllegalStateException("The embedded cluster did not start. " + reason, cause);
        }
    }

    private void stopNodes() {
        nodes.forEach(Node::stop);
        nodes.clear();
    }
}
