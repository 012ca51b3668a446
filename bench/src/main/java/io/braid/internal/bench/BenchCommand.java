package io.braid.internal.bench;

import io.braid.internal.bench.scale.BadClients;
import io.braid.internal.bench.scale.Churn;
import io.braid.internal.bench.scale.Elastic;
import io.braid.internal.bench.scale.LargeObject;
import io.braid.internal.bench.scale.LongHistory;
import io.braid.internal.bench.scale.Million;
import io.braid.internal.bench.scale.Placements;
import io.braid.internal.bench.scale.Retention;
import io.braid.internal.bench.scale.Soak;
import io.braid.internal.bench.scale.WidePattern;
import io.braid.internal.cli.options.Converters;
import io.braid.internal.cli.terminal.CommandException;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

    @Option(names = "--runs", paramLabel = "N", description = "Runs per scenario and system (default: 3).")
    private @Nullable Integer runs;

    @Option(names = "--duration", paramLabel = "TIME", description = "Length of a run (default: 20s).")
    private @Nullable Duration duration;

    @Mixin
    SystemOptions systems = new SystemOptions();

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
                .addSubcommand(new ScaleCommand(root, new WidePattern()))
                .addSubcommand(new ScaleCommand(root, new Soak()))
                .addSubcommand(new ScaleCommand(root, new BadClients()))
                .addSubcommand(new ScaleCommand(root, new Placements()))
                .addSubcommand(new SweepCommand(root))
                .addSubcommand(new LadderCommand(root))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(Duration.class, new Converters.Time())
                .setExecutionStrategy(BenchCommand::execute)
                .setExecutionExceptionHandler((failure, commandLine, parsed) -> {
                    commandLine.getErr().println(describe(failure));
                    return failure instanceof IllegalArgumentException ? 2 : 1;
                });
    }

    private static int execute(CommandLine.ParseResult parsed) {
        if (parsed.hasSubcommand() && !parsed.matchedArgs().isEmpty() && !parsed.isUsageHelpRequested()) {
            CommandSpec command = parsed.subcommand().commandSpec();
            throw new ParameterException(
                    command.commandLine(), "Put " + command.name() + " first, and its options after it.");
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    private static String describe(Exception failure) {
        if (failure instanceof FileSystemException file) {
            return String.valueOf(
                    CommandException.of("use " + file.getFile(), file).getMessage());
        }
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (names.isEmpty()) {
            throw new ParameterException(spec.commandLine(), "Name a scenario or a command.");
        }
        List<Scenario> scenarios = Scenario.named(names);
        List<Contender> contenders = systems.contenders(projectRoot, common.braidSettings, quick);
        boolean ceiling = wantsCeiling();
        for (Scenario scenario : scenarios) {
            if (contenders.stream().noneMatch(contender -> scenario.runsOn(contender.name()))) {
                throw new IllegalArgumentException(scenario.name() + " runs only on Braid.");
            }
        }
        if (scenarios.isEmpty() && !common.braidSettings.isEmpty()) {
            throw new IllegalArgumentException("The ceiling runs no Braid node, so it takes no --set.");
        }
        Plan plan = plan();
        Disk disk = new Disk(Files.createDirectories(common.workFolder(projectRoot)));
        if (!systems.areRemote()) {
            (ceiling ? disk.forRelays() : disk).requireRoomFor(plan.loadPerRun());
            for (Contender contender : contenders) {
                disk.requireRoomFor(new WarmUp(contender.warmUp()).slice());
            }
        }

        Report report = new Report(quick, plan, common.braidSettings, systems.haveKafkaClients());
        report.noteTls(systems.haveTls());
        contenders.forEach(report::noteWarmUp);
        try {
            for (Contender contender : contenders) {
                // A host's speed drifts, so the ceiling comes right after Braid, with which it is compared.
                if (ceiling && contender.name().equals(Contender.KAFKA)) {
                    report.add(CeilingTrial.measure(plan, disk));
                    ceiling = false;
                }
                try (Trial trial = new Trial(contender, plan, disk)) {
                    for (Scenario scenario : scenarios) {
                        if (scenario.runsOn(contender.name())) {
                            report.add(trial.measure(scenario));
                        }
                    }
                }
            }
            if (ceiling) {
                report.add(CeilingTrial.measure(plan, disk));
            }
        } finally {
            publish(report);
        }
        return 0;
    }

    private boolean wantsCeiling() {
        boolean named = names.contains(Scenario.CEILING);
        if (named && systems.areRemote()) {
            throw new IllegalArgumentException(
                    "The ceiling is that of this machine, and says nothing about other servers.");
        }
        if (named && systems.haveTls()) {
            throw new IllegalArgumentException("The ceiling's relays have no TLS, so it takes no --tls.");
        }
        return named || (names.contains(Scenario.EVERY) && !systems.areRemote() && !systems.haveTls());
    }

    /** Also after a failure, since what was measured before it took minutes. */
    private void publish(Report report) throws IOException {
        if (!report.isEmpty()) {
            String name = "bench/results/" + FILE_TIME.format(Instant.now());
            spec.commandLine().getOut().println(report.table());
            report.writeJson(projectRoot.resolve(name + ".json"));
            for (Map.Entry<String, String> chart : report.charts().entrySet()) {
                Files.writeString(projectRoot.resolve(name + "-" + chart.getKey() + ".svg"), chart.getValue());
            }
            spec.commandLine()
                    .getOut()
                    .println("Written to " + projectRoot.resolve(name) + ".json, with charts beside it.");
        }
    }

    private Plan plan() {
        int count = Objects.requireNonNullElse(runs, quick ? 1 : 3);
        if (count < 1 || count > MAX_RUNS) {
            throw new IllegalArgumentException("--runs must be from 1 to %d, not %d.".formatted(MAX_RUNS, count));
        }
        return new Plan(
                count, Duration.ofSeconds(quick ? 2 : 4), SystemOptions.time("--duration", duration, quick ? 10 : 20));
    }
}
