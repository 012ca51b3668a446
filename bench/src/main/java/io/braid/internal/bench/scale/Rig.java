package io.braid.internal.bench.scale;

import io.braid.client.BraidException;
import io.braid.client.StreamConfig;
import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.cluster.Cluster;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.bench.fault.Testbed;
import io.braid.internal.cli.perf.LoadException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gives a run its clusters, and prints and keeps its figures. */
public final class Rig {
    static final int REPLICAS = 3;
    static final StreamConfig STREAM = StreamConfig.defaults().withReplicas(REPLICAS);
    static final double MB = 1e6;

    /** {@code target} is empty for a figure that only explains others. */
    public record Figure(String name, double value, String unit, String target, boolean met) {}

    interface Steps {
        void take(Testbed testbed, ProcessGroup group) throws IOException, InterruptedException;
    }

    private final Path folder;
    private final List<String> givenSettings;
    private final Consumer<String> output;
    private final List<Figure> figures = new ArrayList<>();
    private final List<String> violations = new ArrayList<>();

    public Rig(Path folder, List<String> givenSettings, Consumer<String> output) {
        this.folder = folder;
        this.givenSettings = givenSettings;
        this.output = output;
    }

    public List<Figure> figures() {
        return figures;
    }

    public List<String> violations() {
        return violations;
    }

    /** A failure of the steps is a violation, and leaves the data in place. {@code --set} wins over the settings. */
    void onCluster(String name, List<String> settings, Steps steps) throws IOException, InterruptedException {
        onCluster(name, Cluster.BROKERS, settings, steps);
    }

    void onCluster(String name, int nodes, List<String> settings, Steps steps)
            throws IOException, InterruptedException {
        Map<String, String> byKey = new LinkedHashMap<>();
        Stream.concat(settings.stream(), givenSettings.stream())
                .forEach(setting -> byKey.put(setting.split("=", 2)[0], setting));
        try (ProcessGroup group = new ProcessGroup(name, folder);
                Testbed testbed = new Testbed(group, nodes, "", List.copyOf(byKey.values()))) {
            try {
                steps.take(testbed, group);
            } catch (IOException | UncheckedIOException | BraidException | LoadException e) {
                violations.add(String.valueOf(e.getMessage()));
                group.keepData();
            }
        }
    }

    void note(String name, double value, String unit) {
        add(new Figure(name, value, unit, "", true));
    }

    void atMost(String name, double value, String unit, double most) {
        add(new Figure(name, value, unit, "at most " + number(most), value <= most));
    }

    void atLeast(String name, double value, String unit, double least) {
        add(new Figure(name, value, unit, "at least " + number(least), value >= least));
    }

    static void requireRange(String option, long value, long least, long most, String range) {
        if (value < least || value > most) {
            throw new IllegalArgumentException(option + " must be from " + range + ".");
        }
    }

    static long diskBytes(Testbed testbed) {
        return testbed.nodes().stream().mapToLong(BraidNode::replicaBytes).sum();
    }

    static List<String> names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(i -> prefix + i).toList();
    }

    private void add(Figure figure) {
        figures.add(figure);
        output.accept("%-52s %12s %-6s %s%s"
                .formatted(figure.name, number(figure.value), figure.unit, figure.target, figure.met ? "" : "  MISSED")
                .stripTrailing());
        if (!figure.met) {
            violations.add("%s: %s %s, and the target is %s."
                    .formatted(figure.name, number(figure.value), figure.unit, figure.target));
        }
    }

    private static String number(double value) {
        return String.format(Locale.ROOT, value >= 1000 || value == Math.rint(value) ? "%,.0f" : "%.2f", value);
    }
}
