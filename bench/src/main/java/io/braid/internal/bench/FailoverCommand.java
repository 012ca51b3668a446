package io.braid.internal.bench;

import io.braid.internal.bench.cluster.KafkaCluster;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.bench.fault.Failover;
import io.braid.internal.cli.perf.LoadException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "failover",
        sortOptions = false,
        description = "Measures the longest waits of clients when a node is killed, paused or restarted.")
final class FailoverCommand extends FaultCommand {
    private static final String ROW = "%-6s %-16s %8s %8s %8s %8s";

    private final List<Failover.Result> results = new ArrayList<>();

    @Option(
            names = "--preload",
            paramLabel = "SIZE",
            converter = Preload.class,
            description = "Written first, copies included (default: 100MB).")
    private long preloadBytes = 100_000_000;

    @Option(names = "--cases", split = ",", paramLabel = "CASE", description = "Only these (default: all).")
    private List<String> names = new ArrayList<>();

    @Option(names = "--only", paramLabel = "kafka|braid", description = "Measure only this system.")
    private @Nullable String only;

    @Mixin
    private ClientOption clients = new ClientOption();

    FailoverCommand(Path projectRoot) {
        super(projectRoot);
    }

    @Override
    List<String> run() throws IOException, InterruptedException {
        List<Failover.Case> cases = named("--cases", names, Failover.Case.values());
        List<String> systems = new ArrayList<>(Contender.chosen(only));
        if (cases.stream().noneMatch(Failover.Case::kills)) {
            systems.remove(Contender.KAFKA);
        }
        if (systems.isEmpty()) {
            throw new IllegalArgumentException("Kafka is measured only when --cases has a kill.");
        }
        print("The longest wait for an acknowledgement, and from a send to the consumer in the fault, in seconds:");
        print(ROW.formatted("system", "case", "before", "fault", "return", "consumer"));
        List<String> violations = new ArrayList<>();
        for (String system : systems) {
            // Repair may make a fourth copy of what a stopped node holds.
            try (ProcessGroup group = new ProcessGroup(system, prepareFolder(preloadBytes + preloadBytes / 2))) {
                try {
                    measure(system, group, cases);
                } catch (IOException | LoadException e) {
                    group.keepData();
                    violations.add(system + ": " + e.getMessage());
                }
            }
        }
        writeJson(new Outcome(preloadBytes, common.braidSettings, results, violations));
        return violations;
    }

    private void measure(String system, ProcessGroup group, List<Failover.Case> cases)
            throws IOException, InterruptedException {
        if (system.equals(Contender.BRAID)) {
            Failover.onBraid(group, common.braidSettings, clients.kafka, preloadBytes, cases, this::add);
        } else {
            Failover.onKafka(
                    KafkaCluster.start(group, projectRoot.resolve("bench/target/kafka")), preloadBytes, this::add);
        }
    }

    private void add(Failover.Result result) {
        results.add(result);
        print(ROW.formatted(
                result.system(),
                result.name(),
                seconds(result.calmWaitS()),
                seconds(result.waitS()),
                seconds(result.returnWaitS()),
                seconds(result.consumerWaitS())));
    }

    private static String seconds(@Nullable Double value) {
        return value == null ? "-" : String.format(Locale.ROOT, "%.3f", value);
    }

    record Outcome(
            long preloadBytes, List<String> braidSettings, List<Failover.Result> cases, List<String> violations) {}
}
