package io.braid.flink;

import io.braid.internal.node.FreePorts;
import io.braid.internal.node.Node;
import io.braid.internal.node.settings.NodeSettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Three nodes with every role. Node 0 is a process of its own, so that it can be killed. */
final class KillableCluster implements AutoCloseable {
    private static final int NODES = 3;

    private final List<Integer> ports = FreePorts.pick(2 * NODES);
    private final List<Node> nodes = new ArrayList<>();
    private final Process victim;

    KillableCluster(Path folder) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx256m",
                "-XX:MaxDirectMemorySize=1g",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                KillableCluster.class.getName()));
        settings(folder, 0).forEach((key, value) -> command.add(key + "=" + value));
        victim = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("node-0.log").toFile())
                .start();
        try {
            for (int id = 1; id < NODES; id++) {
                nodes.add(Node.start(NodeSettings.from(settings(folder, id))));
            }
            for (Node node : nodes) {
                node.ready().get(2, TimeUnit.MINUTES);
            }
        } catch (Exception e) {
            close();
            throw e;
        }
    }

    /** Runs a node until the test's process is gone. */
    public static void main(String[] settings) throws IOException {
        Node.start(NodeSettings.from(Stream.of(settings)
                .map(setting -> setting.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]))));
        System.in.readAllBytes();
        Runtime.getRuntime().halt(0);
    }

    String servers() {
        return IntStream.range(0, NODES).mapToObj(this::address).collect(Collectors.joining(","));
    }

    void killNodeZero() {
        victim.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        killNodeZero();
        nodes.forEach(Node::stop);
    }

    private String address(int id) {
        return "127.0.0.1:" + ports.get(id);
    }

    private Map<String, String> settings(Path folder, int id) {
        String coordinators = IntStream.range(0, NODES)
                .mapToObj(voter -> voter + "@" + address(voter) + ":" + ports.get(NODES + voter))
                .collect(Collectors.joining(","));
        return Map.ofEntries(
                Map.entry("node.id", Integer.toString(id)),
                Map.entry("node.cores", "1"),
                Map.entry("segment.memory", "32MiB"),
                Map.entry("data.dir", folder.resolve("node-" + id).toString()),
                Map.entry("listen", address(id)),
                Map.entry("coordinators", coordinators));
    }
}
