package io.braid.internal.bench.cluster;

import io.braid.internal.cli.perf.Lanes;
import io.braid.internal.cli.perf.LoadTarget;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;

/** Apache Kafka from its own jars: four brokers and, as the last node, a controller in a process of its own. */
public final class KafkaCluster implements Cluster {
    private static final int CONTROLLER = BROKERS;
    private static final String HOST = "127.0.0.1";
    private static final String QUIET = "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn";

    /** The heap and collector options of Kafka's own start scripts. */
    private static final List<String> SERVER_OPTIONS = List.of(
            "-Xms1g",
            "-Xmx1g",
            "-XX:+UseG1GC",
            "-XX:MaxGCPauseMillis=20",
            "-XX:InitiatingHeapOccupancyPercent=35",
            "-XX:+ExplicitGCInvokesConcurrent",
            "-XX:MaxInlineLevel=15",
            QUIET);

    private final ProcessGroup group;
    private final String classPath;
    private final List<String> addresses = freeAddresses(BROKERS + 1);
    private final List<ProcessHandle> servers = new ArrayList<>();

    private KafkaCluster(ProcessGroup group, Path jarFolder) throws IOException {
        this.group = group;
        classPath = jarFolder + "/*";
    }

    public static KafkaCluster start(ProcessGroup group, Path jarFolder) throws IOException, InterruptedException {
        KafkaCluster cluster = new KafkaCluster(group, jarFolder);
        cluster.format();
        cluster.launch();
        return cluster;
    }

    @Override
    public List<ProcessHandle> servers() {
        return servers;
    }

    @Override
    public LoadTarget connect() {
        return new KafkaTarget(bootstrapServers());
    }

    /** Kafka answers a deletion first, and removes each partition's folder some time later. */
    @Override
    public void awaitDeletion(Lanes lanes) throws IOException, InterruptedException {
        for (int node = 0; node < BROKERS; node++) {
            Path folder = folder(node);
            group.await("Kafka to delete its topics", () -> {
                try (Stream<Path> partitions = Files.list(folder)) {
                    return partitions.noneMatch(
                            path -> path.getFileName().toString().startsWith(lanes.prefix()));
                }
            });
        }
    }

    private void format() throws IOException, InterruptedException {
        String clusterId = Uuid.randomUuid().toString();
        List<Process> tools = new ArrayList<>();
        for (int node = 0; node <= CONTROLLER; node++) {
            try (Writer file = Files.newBufferedWriter(settingsFile(node))) {
                settings(node).store(file, null);
            }
            List<String> command = ProcessGroup.java(
                    List.of("-XX:TieredStopAtLevel=1", QUIET),
                    classPath,
                    "kafka.tools.StorageTool",
                    "format",
                    "--cluster-id=" + clusterId,
                    "--config=" + settingsFile(node));
            tools.add(group.start("format-" + node, command));
        }
        group.await("Kafka's folders to be formatted", () -> tools.stream().noneMatch(Process::isAlive));
    }

    private void launch() throws IOException, InterruptedException {
        for (int node = CONTROLLER; node >= 0; node--) {
            List<String> command = ProcessGroup.java(
                    SERVER_OPTIONS, classPath, "kafka.Kafka", settingsFile(node).toString());
            servers.add(group.start("node-" + node, command).toHandle());
        }
        try (KafkaTarget target = new KafkaTarget(bootstrapServers())) {
            group.await("Kafka's brokers to start", () -> target.liveBrokers() == BROKERS);
        }
    }

    private Properties settings(int node) {
        String listener = node == CONTROLLER ? "CONTROLLER" : "PLAINTEXT";
        Properties settings = new Properties();
        settings.put("node.id", String.valueOf(node));
        settings.put("process.roles", node == CONTROLLER ? "controller" : "broker");
        settings.put("listeners", listener + "://" + addresses.get(node));
        settings.put("controller.listener.names", "CONTROLLER");
        settings.put("controller.quorum.voters", CONTROLLER + "@" + addresses.get(CONTROLLER));
        settings.put("log.dirs", folder(node).toString());
        settings.put("auto.create.topics.enable", "false");
        settings.put("min.insync.replicas", "2");
        // These two only make a deleted topic leave the disk before the next run, not a minute into it.
        settings.put("log.segment.delete.delay.ms", "1000");
        settings.put("log.initial.task.delay.ms", "1000");
        return settings;
    }

    private String bootstrapServers() {
        return String.join(",", addresses.subList(0, BROKERS));
    }

    private Path folder(int node) {
        return group.dataFolder().resolve("node-" + node);
    }

    private Path settingsFile(int node) {
        return group.dataFolder().resolve("node-" + node + ".properties");
    }

    private static List<String> freeAddresses(int count) throws IOException {
        List<ServerSocket> sockets = new ArrayList<>();
        try {
            while (sockets.size() < count) {
                sockets.add(new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
            }
            return sockets.stream()
                    .map(socket -> HOST + ":" + socket.getLocalPort())
                    .toList();
        } finally {
            for (ServerSocket socket : sockets) {
                socket.close();
            }
        }
    }
}
