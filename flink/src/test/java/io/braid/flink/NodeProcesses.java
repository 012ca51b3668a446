package io.braid.flink;

import static org.awaitility.Awaitility.await;

import io.braid.client.Braid;
import io.braid.internal.node.FreePorts;
import io.braid.internal.node.Node;
import io.braid.internal.node.settings.NodeSettings;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A cluster of three nodes on loopback, each in a process that can be killed. They do not outlive this one. */
public final class NodeProcesses implements AutoCloseable {
    private static final int NODES = 3;

    private final List<Integer> ports = FreePorts.pick(2 * NODES);
    private final List<Process> processes = new ArrayList<>();

    /** Returns when the cluster is healthy. Data and logs go into {@code directory}. */
    public NodeProcesses(Path directory) throws IOException {
        try {
            for (int id = 0; id < NODES; id++) {
                processes.add(start(id, directory));
            }
            try (Braid braid = Braid.connect(servers(), Duration.ofMinutes(1))) {
                await().atMost(Duration.ofMinutes(1))
                        .until(
                                braid.admin()::clusterStatus,
                                status -> status.nodes().size() == NODES && status.isHealthy());
            }
        } catch (IOException | RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Runs a node with these {@code KEY=VALUE} settings until its input ends. */
    public static void main(String[] settings) throws IOException {
        Node.start(NodeSettings.from(Arrays.stream(settings)
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]))));
        System.in.transferTo(OutputStream.nullOutputStream());
        Runtime.getRuntime().halt(0);
    }

    public String servers() {
        return joined(this::address);
    }

    public void kill(int id) {
        processes.get(id).destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        IntStream.range(0, processes.size()).forEach(this::kill);
    }

    private Process start(int id, Path directory) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx1g",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        NodeProcesses.class.getName(),
                        "node.id=" + id,
                        "node.cores=1",
                        "http.listen=none",
                        "kafka.listen=none",
                        "segment.memory=64MiB",
                        "data.dir=" + directory.resolve("node-" + id),
                        "listen=" + address(id),
                        "coordinators="
                                + joined(voter -> voter + "@" + address(voter) + ":" + ports.get(NODES + voter)))
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("node-" + id + ".log").toFile())
                .start();
    }

    private String address(int id) {
        return "127.0.0.1:" + ports.get(id);
    }

    private static String joined(IntFunction<String> ofNode) {
        return IntStream.range(0, NODES).mapToObj(ofNode).collect(Collectors.joining(","));
    }
}
