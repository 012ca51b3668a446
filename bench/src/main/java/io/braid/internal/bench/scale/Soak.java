package io.braid.internal.bench.scale;

import io.braid.internal.bench.cluster.ProcessMemory;
import io.braid.internal.cli.perf.Load;
import io.braid.internal.cli.perf.LoadTarget;
import io.braid.internal.cli.perf.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Whether rate, memory and disk stay level under the load of many-small, while records expire as fast as they come. */
@Command(name = "soak", description = "Writes at full rate for a long time, with retention on.")
public final class Soak implements ScaleRun {
    private static final int SLICES = 15;

    /**
     * The first slices are for the compiler and for the retention to set in. Three are compared with the last three.
     */
    private static final int SETTLING_SLICES = 3;

    private static final int COMPARED_SLICES = 3;
    private static final Duration RETENTION = Duration.ofSeconds(15);
    private static final Workload LOAD = new Workload(
            512, Rig.STREAM.withRetention(RETENTION), 4, 0, 1 << 10, 100, Duration.ofMillis(1), Workload.FULL_RATE);

    @Option(names = "--duration", paramLabel = "TIME", description = "Of the load (default: 15m).")
    private Duration duration = Duration.ofMinutes(15);

    private record Slice(double recordsPerSecond, double residentMegabytes, double diskMegabytes) {}

    @Override
    public long neededBytes() {
        Rig.requireRange(
                "--duration", duration.toSeconds(), SLICES, Duration.ofDays(7).toSeconds(), SLICES + "s to 7d");
        return 30_000_000_000L;
    }

    @Override
    public void run(Rig rig) throws IOException, InterruptedException {
        rig.onCluster("braid", List.of(), (testbed, group) -> {
            List<Slice> slices = new ArrayList<>();
            try (LoadTarget target = testbed.cluster().connect();
                    Load load = new Load(target, LOAD)) {
                load.start();
                while (slices.size() < SLICES) {
                    double rate = load.measure(duration.dividedBy(SLICES)).acknowledgedPerSecond();
                    slices.add(new Slice(
                            rate,
                            ProcessMemory.residentKib(testbed.cluster().servers()) * 1024 / Rig.MB,
                            Rig.diskBytes(testbed) / Rig.MB));
                    rig.note("part " + slices.size() + " of " + SLICES, rate, "rec/s");
                }
                rig.atMost("records that failed", (double) load.failedRecords(), "", 0);
            }
            List<Slice> early = slices.subList(SETTLING_SLICES, SETTLING_SLICES + COMPARED_SLICES);
            List<Slice> late = slices.subList(SLICES - COMPARED_SLICES, SLICES);
            rig.atLeast(
                    "rate at the end",
                    mean(late, Slice::recordsPerSecond),
                    "rec/s",
                    0.9 * mean(early, Slice::recordsPerSecond));
            rig.atMost(
                    "resident memory at the end",
                    mean(late, Slice::residentMegabytes),
                    "MB",
                    1.1 * mean(early, Slice::residentMegabytes));
            rig.atMost(
                    "disk at the end", mean(late, Slice::diskMegabytes), "MB", 1.5 * mean(early, Slice::diskMegabytes));
            testbed.awaitHealthy();
        });
    }

    private static double mean(List<Slice> slices, ToDoubleFunction<Slice> figure) {
        return slices.stream().mapToDouble(figure).average().orElseThrow();
    }
}
