package io.braid.internal.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        name = "sweep",
        sortOptions = false,
        description = "Runs the KerA paper's sweeps, a short run per point, and draws them.")
final class SweepCommand implements Callable<Integer> {
    private static final Duration LEAD_IN = Duration.ofSeconds(3);
    private static final Scenario WARM_UP =
            Scenario.named(List.of("many-small-tail")).get(0);

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Parameters(
            arity = "0..*",
            paramLabel = "FIGURE",
            description = "8, 9, 10, 11, 12, 13-16, 17-20, 21 or q (default: all).")
    private List<String> names = new ArrayList<>();

    @Option(names = "--duration", paramLabel = "TIME", description = "Length of a run (default: 8s).")
    private @Nullable Duration duration;

    @Option(
            names = "--results",
            paramLabel = "DIR",
            description = "Points that it has are not run again (default: bench/results/sweep).")
    private @Nullable Path results;

    @Mixin
    SystemOptions systems = new SystemOptions();

    @Mixin
    CommonOptions common = new CommonOptions();

    private final Path projectRoot;

    SweepCommand(Path projectRoot) {
        this.projectRoot = projectRoot;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<Figure> figures =
                names.isEmpty() ? Figure.ALL : names.stream().map(Figure::named).toList();
        Plan plan = new Plan(1, LEAD_IN, SystemOptions.time("--duration", duration, 8));
        if (systems.areRemote()
                || common.braidSettings.stream()
                        .anyMatch(setting -> setting.strip().startsWith("virtual-logs"))) {
            throw new IllegalArgumentException("A sweep chooses virtual-logs, and so starts its own clusters.");
        }
        List<String> chosen = systems.contenders(projectRoot, common.braidSettings, false).stream()
                .map(Contender::name)
                .toList();
        Path folder = Files.createDirectories(results != null ? results : projectRoot.resolve("bench/results/sweep"));
        SweepBook book = new SweepBook(
                folder.resolve("points.json"),
                "runs of %d ms, %s and the settings %s"
                        .formatted(plan.duration().toMillis(), systems.warmUps(), common.braidSettings));
        Map<Integer, List<Point>> byCluster = figures.stream()
                .flatMap(Figure::points)
                .distinct()
                .filter(point ->
                        chosen.contains(point.system()) && book.find(point).isEmpty())
                .collect(Collectors.groupingBy(
                        Point::logs, () -> new TreeMap<>(Comparator.<Integer>reverseOrder()), Collectors.toList()));
        try {
            for (List<Point> points : byCluster.values()) {
                measure(points, plan, book);
            }
        } finally {
            for (Figure figure : figures) {
                Files.writeString(folder.resolve("figure-" + figure.name() + ".svg"), figure.toSvg(book::find));
            }
            spec.commandLine().getOut().println("The points and the charts are in " + folder);
        }
        return 0;
    }

    /** The points are all of one cluster. */
    private void measure(List<Point> points, Plan plan, SweepBook book) throws IOException, InterruptedException {
        List<String> settings = new ArrayList<>(common.braidSettings);
        if (points.get(0).logs() != Point.KAFKA) {
            settings.add("virtual-logs=" + points.get(0).logs());
        }
        Contender contender = systems.contenders(projectRoot, settings, false).stream()
                .filter(each -> each.name().equals(points.get(0).system()))
                .findFirst()
                .orElseThrow();
        try (Trial trial =
                new Trial(contender, plan, new Disk(Files.createDirectories(common.workFolder(projectRoot))))) {
            for (Point point : points) {
                Run run = trial.measureOnce(WARM_UP, point.scenario());
                book.add(point, run);
                Progress.rate(
                        contender.name(),
                        point.scenario().name(),
                        "point " + (points.indexOf(point) + 1) + " of " + points.size(),
                        run.ackedPerS());
            }
        }
    }
}
