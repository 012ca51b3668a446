package io.braid.internal.bench;

import io.braid.internal.bench.cluster.BraidCluster;
import io.braid.internal.bench.cluster.Cluster;
import io.braid.internal.bench.cluster.KafkaCluster;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.bench.cluster.RemoteCluster;
import io.braid.internal.protocol.runtime.Address;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which systems are measured, and where, as a picocli mixin. */
final class SystemOptions {
    private static final Duration LEAST_TIME = Duration.ofSeconds(1);

    @Option(names = "--only", paramLabel = "kafka|braid", description = "Measure only this system.")
    private @Nullable String only;

    @Option(names = "--kafka-warmup", paramLabel = "TIME", description = "Least for a new cluster (default: 4m).")
    private @Nullable Duration kafkaWarmUp;

    @Option(names = "--braid-warmup", paramLabel = "TIME", description = "Least for a new cluster (default: 4m).")
    private @Nullable Duration braidWarmUp;

    @Option(
            names = "--kafka-servers",
            paramLabel = "HOST:PORT,...",
            description = "Load this Kafka cluster, and start none.")
    private @Nullable String kafkaServers;

    @Option(
            names = "--braid-servers",
            paramLabel = "HOST:PORT,...",
            description = "Load this Braid cluster, and start none.")
    private @Nullable String braidServers;

    @Option(names = "--tls", description = "Measure only Braid, with TLS, a user and permissions.")
    private boolean tls;

    @Mixin
    private ClientOption clients = new ClientOption();

    boolean haveTls() {
        return tls;
    }

    boolean haveKafkaClients() {
        return clients.kafka;
    }

    /** A system on this machine is never compared with one elsewhere. */
    boolean areRemote() {
        return kafkaServers != null || braidServers != null;
    }

    /** Braid goes first, so that a mistake in {@code --set} shows in seconds. */
    List<Contender> contenders(Path projectRoot, List<String> braidSettings, boolean quick) {
        if (areRemote() && !braidSettings.isEmpty()) {
            throw new IllegalArgumentException("--set cannot change a cluster that is running already.");
        }
        if (Contender.KAFKA.equals(only) && !braidSettings.isEmpty()) {
            throw new IllegalArgumentException("--set is for Braid's nodes, and --only kafka starts none.");
        }
        if (Contender.KAFKA.equals(only) && clients.kafka) {
            throw new IllegalArgumentException("--kafka-clients is for Braid, and --only kafka leaves that out.");
        }
        if (tls && (areRemote() || clients.kafka || Contender.KAFKA.equals(only))) {
            throw new IllegalArgumentException("--tls is for Braid's own clients, on a cluster that is started here.");
        }
        List<Contender> chosen = new ArrayList<>();
        for (String name : Contender.chosen(tls && only == null ? Contender.BRAID : only)) {
            boolean braid = name.equals(Contender.BRAID);
            String servers = braid ? braidServers : kafkaServers;
            Duration warmUp = warmUp(braid, quick);
            if (servers != null) {
                Address.parseList(servers);
                chosen.add(new Contender(
                        name,
                        false,
                        warmUp,
                        group ->
                                braid && !clients.kafka ? RemoteCluster.braid(servers) : RemoteCluster.kafka(servers)));
            } else if (!areRemote()) {
                chosen.add(new Contender(
                        name,
                        true,
                        warmUp,
                        group -> braid
                                ? startBraid(group, projectRoot, braidSettings)
                                : KafkaCluster.start(group, projectRoot.resolve("bench/target/kafka"))));
            }
        }
        if (chosen.isEmpty()) {
            throw new IllegalArgumentException(
                    "--only names " + only + ", but only the other system's servers are given.");
        }
        return chosen;
    }

    private Cluster startBraid(ProcessGroup group, Path projectRoot, List<String> settings)
            throws IOException, InterruptedException {
        List<String> command = List.of(projectRoot.resolve("braid").toString());
        return tls
                ? BraidCluster.startSecure(group, command, settings)
                : BraidCluster.start(group, command, Cluster.BROKERS, settings).withKafkaClients(clients.kafka);
    }

    String warmUps() {
        return "warm-ups of %d s for Braid and %d s for Kafka%s"
                .formatted(
                        warmUp(true, false).toSeconds(),
                        warmUp(false, false).toSeconds(),
                        clients.kafka ? ", with Kafka's clients on both" : tls ? ", with TLS" : "");
    }

    private Duration warmUp(boolean braid, boolean quick) {
        return time(
                braid ? "--braid-warmup" : "--kafka-warmup",
                braid ? braidWarmUp : kafkaWarmUp,
                quick ? 24 : WarmUp.USUAL_SECONDS);
    }

    static Duration time(String option, @Nullable Duration given, int otherwiseSeconds) {
        Duration time = Objects.requireNonNullElse(given, Duration.ofSeconds(otherwiseSeconds));
        if (time.compareTo(LEAST_TIME) < 0) {
            throw new IllegalArgumentException(option + " must be at least 1s.");
        }
        return time;
    }
}
