package io.braid.internal.compat.kafka;

import static org.awaitility.Awaitility.await;

import io.braid.internal.node.FreePorts;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;

/** Apache Kafka, with a process for each broker. The first is also the controller. */
final class RealKafka implements Servers {
    private static RealKafka shared;

    private final Path folder = Files.createTempDirectory(Files.createDirectories(Path.of("target")), "kafka-");
    private final List<Integer> ports = FreePorts.pick(BROKERS + 1);
    private final List<Program> brokers = new CopyOnWriteArrayList<>();

    private RealKafka() throws Exception {
        String clusterId = Uuid.randomUuid().toString();
        List<Program> formats = new ArrayList<>();
        for (int id = 0; id < BROKERS; id++) {
            Files.writeString(settings(id), settingsOf(id));
            formats.add(Program.java("kafka.tools.StorageTool", "format", "-t", clusterId, "-c", settings(id)));
        }
        formats.forEach(Program::output);
        start();
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", bootstrap()))) {
            await().atMost(Duration.ofMinutes(2))
                    .ignoreExceptions()
                    .until(() -> admin.describeCluster().nodes().get().size() == BROKERS);
        }
    }

    static synchronized RealKafka shared() {
        if (shared == null) {
            try {
                shared = new RealKafka();
            } catch (Exception e) {
                throw new IllegalStateException("Kafka did not start.", e);
            }
        }
        return shared;
    }

    @Override
    public String bootstrap() {
        return ports.stream().limit(BROKERS).map(port -> "127.0.0.1:" + port).collect(Collectors.joining(","));
    }

    @Override
    public void restart() {
        for (int id = BROKERS - 1; id >= 0; id--) {
            brokers.remove(id).stop();
        }
        start();
    }

    private void start() {
        for (int id = 0; id < BROKERS; id++) {
            brokers.add(Program.java("kafka.Kafka", settings(id)));
        }
    }

    private Path settings(int id) {
        return folder.resolve(id + ".properties");
    }

    private String settingsOf(int id) {
        String controller = "127.0.0.1:" + ports.get(BROKERS);
        return String.join(
                "\n",
                "node.id=" + id,
                "process.roles=broker" + (id == 0 ? ",controller" : ""),
                "listeners=PLAINTEXT://127.0.0.1:" + ports.get(id) + (id == 0 ? ",CONTROLLER://" + controller : ""),
                "controller.listener.names=CONTROLLER",
                "controller.quorum.voters=0@" + controller,
                "log.dirs=" + folder.resolve("data-" + id),
                "group.initial.rebalance.delay.ms=0",
                "group.consumer.heartbeat.interval.ms=500",
                "group.consumer.min.heartbeat.interval.ms=500",
                "offsets.topic.num.partitions=2",
                "offsets.topic.replication.factor=" + BROKERS,
                "transaction.state.log.num.partitions=2",
                "transaction.state.log.replication.factor=" + BROKERS,
                "transaction.abort.timed.out.transaction.cleanup.interval.ms=500",
                "log.cleaner.dedupe.buffer.size=4000000");
    }
}
