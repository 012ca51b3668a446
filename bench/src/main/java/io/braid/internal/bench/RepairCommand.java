package io.braid.internal.bench;

import io.braid.internal.bench.fault.Repair;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "repair",
        sortOptions = false,
        description = "Times the repair of a wiped node, then deletes two other nodes' replicas and reads everything.")
final class RepairCommand extends FaultCommand {
    /** The history keeps eight bytes of heap for each record. */
    private static final long MAX_BYTES = 200_000_000_000L;

    @Option(
            names = "--preload",
            paramLabel = "SIZE",
            converter = Preload.class,
            description = "Written first, copies included (default: 1GB).")
    private long preloadBytes = 1_000_000_000;

    RepairCommand(Path projectRoot) {
        super(projectRoot);
    }

    @Override
    List<String> run() throws IOException, InterruptedException {
        if (preloadBytes < 1_000_000 || preloadBytes > MAX_BYTES) {
            throw new IllegalArgumentException("--preload must be from 1MB to 200GB.");
        }
        Repair.Outcome outcome =
                Repair.run(prepareFolder(2 * preloadBytes), common.braidSettings, preloadBytes, this::print);
        if (outcome.repairS() != null) {
            print(String.format(
                    Locale.ROOT,
                    "%,d records. The wiped node had %,d of %,d MB, and all was healthy %.1f s after its start.",
                    outcome.records(),
                    outcome.wipedBytes() / 1_000_000,
                    outcome.storedBytes() / 1_000_000,
                    outcome.repairS()));
        }
        writeJson(outcome);
        return outcome.violations();
    }
}
