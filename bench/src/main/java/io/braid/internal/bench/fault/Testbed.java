package io.braid.internal.bench.fault;

import static java.util.Objects.requireNonNull;

import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.ClusterStatus;
import io.braid.client.NodeStatus;
import io.braid.internal.bench.cluster.BraidCluster;
import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.cluster.Cluster;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.bench.history.History;
import io.braid.internal.bench.history.Traffic;
import io.braid.internal.node.FreePorts;
import io.braid.internal.protocol.runtime.Address;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;

/** A Braid cluster to break. Each wait fails at once when a node exits by itself. For one thread. */
public final class Testbed implements AutoCloseable {
    private static final Duration STATUS_TIMEOUT = Duration.ofSeconds(3);
    private static final long STATUS_PAUSE_MILLIS = 150;

    private final BraidCluster cluster;
    private final Braid braid;
    private final Set<BraidNode> stopped = new HashSet<>();
    private final Map<BraidNode, Proxy> proxies = new HashMap<>();

    public Testbed(ProcessGroup group, String javaOptions, List<String> settings)
            throws IOException, InterruptedException {
        this(group, Cluster.BROKERS, javaOptions, settings);
    }

    /** The nodes run from this JVM's class path, which a build during a long run does not change. */
    public Testbed(ProcessGroup group, int nodes, String javaOptions, List<String> settings)
            throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of("env", "BRAID_JAVA_OPTS=" + javaOptions));
        command.addAll(ProcessGroup.java(
                List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"),
                System.getProperty("java.class.path"),
                "io.braid.internal.cli.Main"));
        cluster = BraidCluster.start(group, command, nodes, settings);
        braid = Braid.connect(cluster.addresses(), Duration.ofSeconds(30));
    }

    public BraidCluster cluster() {
        return cluster;
    }

    public List<BraidNode> nodes() {
        return cluster.nodes();
    }

    /** Restarts every node on another port, and puts a proxy at the address that it advertises. */
    void addProxies() throws IOException, InterruptedException {
        List<Integer> ports = FreePorts.pick(nodes().size());
        kill(nodes());
        for (BraidNode node : nodes()) {
            Address back = new Address(node.address().host(), ports.get(node.id()));
            node.listenAt(back);
            proxies.put(node, new Proxy(node.address(), back));
        }
        restart(nodes());
    }

    /** Starts one more node, which is no voter, and returns when it has joined. */
    public BraidNode addNode() throws IOException, InterruptedException {
        BraidNode node = cluster.addNode();
        awaitJoined(node);
        return node;
    }

    /** Removes a drained node from the cluster, and waits for its process to stop by itself. */
    public void remove(BraidNode node) throws IOException, InterruptedException {
        braid.admin().removeNode(node.id());
        stop(List.of(node), process -> {});
    }

    /** Each node's heap after a full collection, by id. */
    public long[] liveHeapBytes() throws IOException {
        long[] heaps = new long[nodes().size()];
        for (BraidNode node : nodes()) {
            heaps[node.id()] = node.liveHeapBytes();
        }
        return heaps;
    }

    public Braid braid() {
        return braid;
    }

    Proxy proxy(BraidNode node) {
        return requireNonNull(proxies.get(node), "a proxy");
    }

    public void kill(List<BraidNode> nodes) throws IOException, InterruptedException {
        stop(nodes, ProcessHandle::destroyForcibly);
    }

    public void terminate(List<BraidNode> nodes) throws IOException, InterruptedException {
        stop(nodes, ProcessHandle::destroy);
    }

    /** Returns when each has joined the cluster. */
    public void restart(List<BraidNode> nodes) throws IOException, InterruptedException {
        for (BraidNode node : nodes) {
            if (proxies.containsKey(node)) {
                proxy(node).open();
            }
            node.launch();
            stopped.remove(node);
        }
        for (BraidNode node : nodes) {
            awaitJoined(node);
        }
    }

    public ClusterStatus awaitHealthy() throws IOException, InterruptedException {
        return awaitStatus("the cluster to heal", Testbed::problems);
    }

    /** Returns the first status that has no obstacles. No run destroys every copy, so a notice of loss fails it. */
    public ClusterStatus awaitStatus(String what, Function<ClusterStatus, List<String>> obstacles)
            throws IOException, InterruptedException {
        AtomicReference<ClusterStatus> last = new AtomicReference<>();
        awaitNone(what, () -> {
            Thread.sleep(STATUS_PAUSE_MILLIS);
            try {
                ClusterStatus status = braid.admin().withTimeout(STATUS_TIMEOUT).clusterStatus();
                if (!status.notices().isEmpty()) {
                    throw new IOException("The cluster reports a loss. " + String.join(" ", status.notices()));
                }
                last.set(status);
                return obstacles.apply(status);
            } catch (BraidException e) {
                return List.of(String.valueOf(e.getMessage()));
            }
        });
        return requireNonNull(last.get());
    }

    static List<String> problems(ClusterStatus status) {
        long up = status.nodes().stream().filter(NodeStatus::isUp).count();
        return status.isHealthy()
                ? Waiting.unless(up >= Cluster.BROKERS, "Only " + up + " nodes are up.")
                : status.problems();
    }

    /** Returns when all that has been sent so far is acknowledged and read, or at the first violation. */
    public void awaitDelivery(Traffic traffic) throws IOException, InterruptedException {
        History history = traffic.history();
        History.Mark mark = history.mark();
        awaitNone(
                "the clients to catch up",
                () -> history.violations().isEmpty() ? traffic.outstanding(mark) : List.of());
    }

    public void awaitNone(String what, Waiting.Obstacles obstacles) throws IOException, InterruptedException {
        Waiting.until(what, () -> {
            for (BraidNode node : nodes()) {
                if (!stopped.contains(node) && !node.process().isAlive()) {
                    throw new IOException("Node %d has exited by itself; see %s.".formatted(node.id(), node.log()));
                }
            }
            return obstacles.get();
        });
    }

    @Override
    public void close() throws IOException {
        braid.close();
        for (Proxy proxy : proxies.values()) {
            proxy.close();
        }
    }

    private void awaitJoined(BraidNode node) throws IOException, InterruptedException {
        awaitNone(node + " to join", () -> Waiting.unless(node.isReady(), "See " + node.log() + "."));
    }

    private void stop(List<BraidNode> nodes, Consumer<ProcessHandle> signal) throws IOException, InterruptedException {
        stopped.addAll(nodes);
        nodes.forEach(node -> signal.accept(node.process()));
        for (BraidNode node : nodes) {
            awaitNone(node + " to exit", () -> Waiting.unless(!node.process().isAlive(), "See " + node.log() + "."));
            if (proxies.containsKey(node)) {
                proxy(node).close();
            }
        }
    }
}
