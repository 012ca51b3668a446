package io.braid.internal.cli.local;

import io.braid.client.Braid;
import io.braid.client.BraidException;
import io.braid.client.ClusterStatus;
import io.braid.client.NodeStatus;
import io.braid.internal.cli.terminal.CommandException;
import io.braid.internal.cli.terminal.Terminal;
import io.braid.internal.node.access.NodeSecurity;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Starts, watches and stops the node processes of one local cluster. Any thread may call {@link #stop}. */
final class LocalCluster {
    private static final long POLL_MILLIS = 50;
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration REMOVAL_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration NOTICE_INTERVAL = Duration.ofSeconds(20);

    /** Well above the few seconds for which a node tries to hand its logs over, plus the time to sync its disk. */
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(20);

    private final Terminal terminal;
    private final ClusterFolder folder;
    private final Layout layout;
    private final NodeSecurity security;
    private final List<NodeProcess> nodes = new CopyOnWriteArrayList<>();
    private final BlockingQueue<NodeProcess> ended = new LinkedBlockingQueue<>();
    private volatile boolean stopping;

    /** @param security that of a node, which needs no user to exist */
    LocalCluster(Terminal terminal, ClusterFolder folder, Layout layout, NodeSecurity security) {
        this.terminal = terminal;
        this.folder = folder;
        this.layout = layout;
        this.security = security;
    }

    /** Returns once the cluster is healthy. It waits as long as the nodes live, since a recovery may be long. */
    void start(List<Map<String, String>> settings) throws IOException, InterruptedException {
        for (Map<String, String> node : settings) {
            launch(node);
        }
        waitUntilNone(() -> nodes.stream()
                .filter(node -> !node.isReady())
                .map(node -> "Node " + node.id() + " has not joined.")
                .toList());
        folder.describe(layout, nodes);
        try (Braid braid = security.connect(layout.servers(), NOTICE_INTERVAL)) {
            waitUntilNone(() -> problems(braid));
        }
    }

    /** How many nodes were started and have not been removed. */
    int size() {
        return nodes.size();
    }

    /** Reports each node that ends, until none is left. */
    void watch() throws InterruptedException {
        for (int left = nodes.size(); left > 0; left--) {
            NodeProcess node = ended.take();
            if (!stopping && !forgetIfRemoved(node)) {
                terminal.err()
                        .println("Node " + node.id() + " has stopped, and is not restarted. " + node.lastWords()
                                + " Its command in " + folder.clusterFile() + " starts it again.");
            }
        }
    }

    /** Asks every node to stop, and kills those that take too long. */
    synchronized void stop() {
        stopping = true;
        nodes.forEach(node -> node.process().destroy());
        CompletableFuture.allOf(
                        nodes.stream().map(node -> node.process().onExit()).toArray(CompletableFuture<?>[]::new))
                .completeOnTimeout(null, STOP_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        nodes.forEach(node -> node.process().destroyForcibly().onExit().join());
    }

    private synchronized void launch(Map<String, String> settings) throws IOException {
        if (!stopping) {
            NodeProcess node = new NodeProcess(settings, folder.log(nodes.size()), terminal.environment());
            nodes.add(node);
            node.process().onExit().thenRun(() -> ended.add(node));
        }
    }

    private void waitUntilNone(Supplier<List<String>> obstacles) throws InterruptedException {
        long lastNoticeNanos = System.nanoTime();
        for (List<String> left = obstacles.get(); !left.isEmpty(); left = obstacles.get()) {
            NodeProcess failed = ended.poll(POLL_MILLIS, TimeUnit.MILLISECONDS);
            if (failed != null && !forgetIfRemoved(failed)) {
                throw new CommandException("Node " + failed.id() + " could not start. " + failed.lastWords());
            }
            if (System.nanoTime() - lastNoticeNanos > NOTICE_INTERVAL.toNanos()) {
                lastNoticeNanos = System.nanoTime();
                terminal.err().println("Still waiting. " + String.join(" ", left));
            }
        }
    }

    /** The cluster knows every node that has ever joined it, until an operator removes one. */
    private boolean forgetIfRemoved(NodeProcess node) {
        if (stopping || layout.roles(node.id()).contains("coordinator") || !Files.exists(folder.clusterFile())) {
            return false;
        }
        try (Braid braid = security.connect(layout.servers(), REMOVAL_TIMEOUT)) {
            ClusterStatus status = braid.admin().withTimeout(REMOVAL_TIMEOUT).clusterStatus();
            if (status.nodes().stream().anyMatch(known -> known.id() == node.id())) {
                return false;
            }
        } catch (BraidException noAnswer) {
            return false;
        }
        nodes.remove(node);
        terminal.err().println("Node " + node.id() + " has been removed from the cluster, which goes on without it.");
        return true;
    }

    private List<String> problems(Braid braid) {
        try {
            ClusterStatus status = braid.admin().withTimeout(REQUEST_TIMEOUT).clusterStatus();
            long up = status.nodes().stream().filter(NodeStatus::isUp).count();
            return status.isHealthy() && up < nodes.size()
                    ? List.of("Only " + up + " of " + nodes.size() + " nodes are up.")
                    : status.problems();
        } catch (BraidException e) {
            return List.of(String.valueOf(e.getMessage()));
        }
    }
}
