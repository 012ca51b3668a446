package io.braid.internal.bench.scale;

import static java.util.Objects.requireNonNull;

import io.braid.internal.bench.fault.Testbed;
import io.braid.internal.cli.perf.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Compares the three ways to place a node's work, and times how soon the adaptive one mends a bad start. */
@Command(name = "placement", description = "Compares unpinned, pinned and adaptive placement on one node.")
public final class Placements implements ScaleRun {
    private static final int TIMED_RECORDS_PER_SECOND = 20_000;
    private static final int SPREAD_STREAMS = 32;
    private static final Duration SETTLING = Duration.ofSeconds(2);

    private enum Mode {
        UNPINNED,
        PINNED,
        ADAPTIVE;

        List<String> settings() {
            return List.of(
                    "node.cores=2", "placement.pin=" + (this == PINNED), "placement.adapt=" + (this == ADAPTIVE));
        }
    }

    @Option(
            names = "--connections",
            paramLabel = "N,M",
            split = ",",
            description = "Numbers of producers to try (default: 2,8,32).")
    private List<Integer> connections = List.of(2, 8, 32);

    @Option(names = "--rounds", paramLabel = "N", description = "Of each measurement (default: 3).")
    private int rounds = 3;

    @Option(names = "--duration", paramLabel = "TIME", description = "Of each measurement (default: 3s).")
    private Duration duration = Duration.ofSeconds(3);

    @Option(names = "--warmup", paramLabel = "TIME", description = "Of each node (default: 20s).")
    private Duration warmup = Duration.ofSeconds(20);

    @Override
    public long neededBytes() {
        connections.forEach(count -> Rig.requireRange("--connections", count, 1, 128, "1 to 128"));
        Rig.requireRange("--rounds", rounds, 1, 100, "1 to 100");
        Rig.requireRange("--duration", duration.toSeconds(), 1, 60, "1s to 1m");
        Rig.requireRange("--warmup", warmup.toSeconds(), 0, 3600, "0s to 1h");
        return 1_000_000_000L * (duration.toSeconds() + 2 * SETTLING.toSeconds());
    }

    @Override
    public void run(Rig rig) throws IOException, InterruptedException {
        withNodes(rig, new EnumMap<>(Mode.class));
    }

    /** All three nodes are up at once and take turns, so that a change in the machine's speed hits all alike. */
    private void withNodes(Rig rig, Map<Mode, Testbed> nodes) throws IOException, InterruptedException {
        if (nodes.size() == Mode.values().length) {
            for (int count : connections) {
                compare(rig, nodes, count + " with a stream each", count, false);
                compare(rig, nodes, count + " on all streams", count, true);
            }
            new BadStarts(rig, requireNonNull(nodes.get(Mode.ADAPTIVE))).run();
            return;
        }
        Mode mode = Mode.values()[nodes.size()];
        rig.onCluster(nameOf(mode), 1, mode.settings(), (testbed, group) -> {
            for (Duration left = warmup; left.toMillis() > 0; left = left.minus(SETTLING.plus(duration))) {
                measure(testbed, 4, true, Workload.FULL_RATE);
            }
            nodes.put(mode, testbed);
            withNodes(rig, nodes);
        });
    }

    private void compare(Rig rig, Map<Mode, Testbed> nodes, String load, int producers, boolean spread)
            throws IOException, InterruptedException {
        Map<Mode, List<Loads.Figures>> full = new EnumMap<>(Mode.class);
        Map<Mode, List<Loads.Figures>> timed = new EnumMap<>(Mode.class);
        for (int round = 0; round < rounds; round++) {
            for (Map.Entry<Mode, Testbed> node : nodes.entrySet()) {
                full.computeIfAbsent(node.getKey(), key -> new ArrayList<>())
                        .add(measure(node.getValue(), producers, spread, Workload.FULL_RATE));
                timed.computeIfAbsent(node.getKey(), key -> new ArrayList<>())
                        .add(measure(node.getValue(), producers, spread, TIMED_RECORDS_PER_SECOND));
            }
        }
        full.forEach((mode, runs) -> {
            String name = load + ", " + nameOf(mode);
            rig.note(name + ": rate", Loads.median(runs, Loads.Figures::recordsPerSecond), "rec/s");
            rig.note(name + ": crossed", 100 * Loads.median(runs, Loads.Figures::crossedShare), "%");
            rig.note(name + ": p99", Loads.median(requireNonNull(timed.get(mode)), Loads.Figures::p99Millis), "ms");
        });
    }

    private Loads.Figures measure(Testbed testbed, int producers, boolean spread, long rate)
            throws IOException, InterruptedException {
        try (Loads loads = new Loads(testbed)) {
            for (int i = 0; i < (spread ? 1 : producers); i++) {
                loads.add(
                        Loads.SINGLE,
                        spread ? SPREAD_STREAMS : 1,
                        spread ? producers : 1,
                        spread ? rate : rate / producers);
            }
            loads.measure(SETTLING);
            return loads.measure(duration);
        }
    }

    private static String nameOf(Mode mode) {
        return mode.name().toLowerCase(Locale.ROOT);
    }
}
