package io.braid.internal.bench;

import io.braid.internal.bench.cluster.BraidCluster;
import io.braid.internal.bench.cluster.KafkaCluster;
import io.braid.internal.bench.scale.Churn;
import io.braid.internal.bench.scale.Elastic;
import io.braid.internal.bench.scale.LargeObject;
import io.braid.internal.bench.scale.LongHistory;
import io.braid.internal.bench.scale.Million;
import io.braid.internal.bench.scale.Retention;
import io.braid.internal.cli.options.Converters;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The Java half of {@code bench/run}. */
@Command(
        name = "bench/run",
        sortOptions = false,
        description = "Measures scenarios on a real Kafka cluster and a real Braid cluster, in turn.")
public final class BenchCommand implements Callable<Integer> {
    private static final int MAX_RUNS = 100;
    private static final Duration LEAST_DURATION = Duration.ofSeconds(1);
    static final DateTimeFormatter FILE_TIME =
            DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss").withZone(ZoneOffset.UTC);

    private final Path projectRoot;

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Parameters(
            arity = "0..*",
            paramLabel = "SCENARIO",
            completionCandidates = Scenario.Names.class,
            description = "Any of ${COMPLETION-CANDIDATES}.")
    private List<String> names = new ArrayList<>();

    @Option(names = "--quick", description = "One run of 10s after a short warm-up: a check, not a comparison.")
    private boolean quick;

    @Option(names = "--only", paramLabel = "kafka|braid", description = "Measure only this system.")
    private @Nullable String only;

    @Option(names = "--runs", paramLabel = "N", description = "Runs per scenario and system (default: 3).")
    private @Nullable Integer runs;

    @Option(names = "--duration", paramLabel = "TIME", description = "Length of a run (default: 20s).")
    private @Nullable Duration duration;

    @Option(names = "--kafka-warmup", paramLabel = "TIME", description = "Least for a new cluster (default: 4m).")
    private @Nullable Duration kafkaWarmUp;

    @Option(names = "--braid-warmup", paramLabel = "TIME", description = "Least for a new cluster (default: 1m).")
    private @Nullable Duration braidWarmUp;

    @Mixin
    CommonOptions common = new CommonOptions();

    private BenchCommand(Path projectRoot) {
        this.projectRoot = projectRoot;
    }

    public static void main(String[] arguments) {
        System.exit(commandLine(Path.of(System.getProperty("braid.root", "."))).execute(arguments));
    }

    static CommandLine commandLine(Path projectRoot) {
        Path root = projectRoot.toAbsolutePath();
        return new CommandLine(new BenchCommand(root))
                .addSubcommand(new ChaosCommand(root))
                .addSubcommand(new FailoverCommand(root))
                .addSubcommand(new RepairCommand(root))
                .addSubcommand(new ScaleCommand(root, new Million()))
                .addSubcommand(new ScaleCommand(root, new LongHistory()))
                .addSubcommand(new ScaleCommand(root, new Retention()))
                .addSubcommand(new ScaleCommand(root, new Elastic()))
                .addSubcommand(new ScaleCommand(root, new LargeObject()))
                .addSubcommand(new ScaleCommand(root, new Churn()))
                .registerConverter(Duration.class, new Converters.Time())
                .setExecutionExceptionHandler((failure, commandLine, parsed) -> {
                    commandLine.getErr().println(failure.getMessage() == null ? failure : failure.getMessage());
                    return failure instanceof IllegalArgumentException ? 2 : 1;
                });
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (names.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "Name a scenario or a command.");
        }
        List<Scenario> scenarios = Scenario.named(names);
        List<Contender> contenders = contenders();
        for (Scenario scenario : scenarios) {
            if (contenders.stream().noneMatch(contender -> scenario.runsOn(contender.name()))) {
                throw new IllegalArgumentException(scenario.name() + " runs only on Braid.");
            }
        }
        Plan plan = plan();
        Disk disk = new Disk(Files.createDirectories(common.workFolder(projectRoot)));
        disk.requireRoomFor(plan.loadPerRun());

        Report report = new Report(quick, plan, common.braidSettings);
        try {
            for (Contender contender : contenders) {
                try (Trial trial = new Trial(contender, plan, disk)) {
                    for (Scenario scenario : scenarios) {
                        if (scenario.runsOn(contender.name())) {
                            report.add(trial.measure(scenario));
                        }
                    }
                }
            }
            if (names.contains(Scenario.CEILING)) {
                report.add(CeilingTrial.measure(plan, disk));
            }
        } finally {
            publish(report);
        }
        return 0;
    }

    /** Also after a failure, since what was measured before it took minutes. */
    private void publish(Report report) throws IOException {
        if (!report.isEmpty()) {
            Path file = projectRoot.resolve("bench/results/" + FILE_TIME.format(Instant.now()) + ".json");
            spec.commandLine().getOut().println(report.table());
            report.writeJson(file);
            spec.commandLine().getOut().println("Written to " + file);
        }
    }

    private Plan plan() {
        int count = Objects.requireNonNullElse(runs, quick ? 1 : 3);
        if (count < 1 || count > MAX_RUNS) {
            throw new IllegalArgumentException("--runs must be from 1 to %d, not %d.".formatted(MAX_RUNS, count));
        }
        return new Plan(count, Duration.ofSeconds(quick ? 2 : 4), time("--duration", duration, 20, 10));
    }

    /** Braid goes first, so that a mistake in {@code --set} shows in seconds. */
    private List<Contender> contenders() {
        Contender braid = new Contender(
                Contender.BRAID,
                time("--braid-warmup", braidWarmUp, 60, 12),
                group -> BraidCluster.start(
                        group, List.of(projectRoot.resolve("braid").toString()), common.braidSettings));
        Contender kafka = new Contender(
                Contender.KAFKA,
                time("--kafka-warmup", kafkaWarmUp, 240, 24),
                group -> KafkaCluster.start(group, projectRoot.resolve("bench/target/kafka")));
        return Contender.chosen(only).stream()
                .map(name -> name.equals(Contender.BRAID) ? braid : kafka)
                .toList();
    }

    private Duration time(String option, @Nullable Duration given, int fullSeconds, int quickSeconds) {
        Duration time = Objects.requireNonNullElse(given, Duration.ofSeconds(quick ? quickSeconds : fullSeconds));
        if (time.compareTo(LEAST_DURATION) < 0) {
            throw new IllegalArgumentException(option + " must be at least 1s.");
        }
        return time;
    }
}
