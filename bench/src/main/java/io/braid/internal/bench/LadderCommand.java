package io.braid.internal.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.braid.internal.bench.ceiling.Ceiling;
import io.braid.internal.bench.ceiling.Cost;
import io.braid.internal.cli.format.Table;
import io.braid.internal.protocol.Units;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "ladder",
        sortOptions = false,
        description = "Starts from bare sockets, and adds one cost of a stream store at a time.")
final class LadderCommand implements Callable<Integer> {
    private static final List<Integer> CHUNK_BYTES = List.of(1 << 10, 64 << 10);
    private static final Duration LEAD_IN = Duration.ofSeconds(2);

    /** CPU time is that of the relays and of their clients together, for each byte or chunk that was sent once. */
    record Rung(String added, int chunkBytes, double megabytesPerS, double cpuNanosPerByte, double cpuMicrosPerChunk) {}

    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Option(names = "--duration", paramLabel = "TIME", description = "Length of a run (default: 8s).")
    private @Nullable Duration duration;

    @Mixin
    CommonOptions common = new CommonOptions();

    private final Path projectRoot;

    LadderCommand(Path projectRoot) {
        this.projectRoot = projectRoot;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (!common.braidSettings.isEmpty()) {
            throw new IllegalArgumentException("The ladder runs no Braid node, so it takes no --set.");
        }
        Plan plan = new Plan(1, LEAD_IN, SystemOptions.time("--duration", duration, 8));
        Disk disk = new Disk(Files.createDirectories(common.workFolder(projectRoot)));
        List<Rung> rungs = new ArrayList<>();
        for (int chunkBytes : CHUNK_BYTES) {
            Set<Cost> costs = new TreeSet<>();
            rungs.add(measure("socket", costs, chunkBytes, plan, disk));
            for (Cost cost : Cost.values()) {
                costs.add(cost);
                rungs.add(measure(cost.name().toLowerCase(Locale.ROOT), costs, chunkBytes, plan, disk));
            }
        }
        Path file = Files.createDirectories(projectRoot.resolve("bench/results"))
                .resolve("ladder-" + BenchCommand.FILE_TIME.format(Instant.now()) + ".json");
        new ObjectMapper()
                .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
                .writerWithDefaultPrettyPrinter()
                .writeValue(file.toFile(), rungs);
        spec.commandLine().getOut().println(table(rungs) + "\n\nWritten to " + file);
        return 0;
    }

    private static Rung measure(String added, Set<Cost> costs, int chunkBytes, Plan plan, Disk disk)
            throws IOException, InterruptedException {
        Run run = CeilingTrial.measure(added, costs, chunkBytes, plan, disk)
                .runs()
                .get(0);
        double nanosPerByte =
                (run.serverCpuMicrosPerRecord() + run.clientCpuMicrosPerRecord()) * 1e3 / Ceiling.BYTES_PER_RECORD;
        return new Rung(
                added,
                chunkBytes,
                run.ackedPerS() * Ceiling.BYTES_PER_RECORD / 1e6,
                nanosPerByte,
                nanosPerByte * chunkBytes / 1e3);
    }

    private static Table table(List<Rung> rungs) {
        Table table = new Table().row("CHUNK", "ADDED", "MB/S", "CPU NS/BYTE", "CPU US/CHUNK");
        for (Rung rung : rungs) {
            table.row(
                    Units.formatBytes(rung.chunkBytes),
                    rung.added,
                    Math.round(rung.megabytesPerS),
                    String.format(Locale.ROOT, "%.2f", rung.cpuNanosPerByte),
                    String.format(Locale.ROOT, "%.2f", rung.cpuMicrosPerChunk));
        }
        return table;
    }
}
