package io.braid.internal.bench;

import io.braid.internal.bench.fault.Chaos;
import io.braid.internal.bench.fault.Fault;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "chaos",
        sortOptions = false,
        description = "Injects seeded faults into a Braid cluster under load, and checks every record.")
final class ChaosCommand extends FaultCommand {
    private static final int LEAST_RATE = 100;
    private static final int MAX_RATE = 100_000;

    /** The history keeps eight bytes of heap for each. */
    private static final long MAX_RECORDS = 100_000_000;

    private static final long DISK_BYTES_PER_RECORD = 400;

    @Option(names = "--duration", paramLabel = "TIME", description = "How long faults go on (default: 20m).")
    private Duration duration = Duration.ofMinutes(20);

    @Option(names = "--seed", paramLabel = "N", description = "Chooses the faults (default: a random one).")
    private long seed = ThreadLocalRandom.current().nextInt(1_000_000);

    @Option(names = "--rate", paramLabel = "N", description = "Records per second (default: 2000).")
    private int rate = 2000;

    @Option(names = "--faults", split = ",", paramLabel = "FAULT", description = "Only these kinds (default: all).")
    private List<String> faults = new ArrayList<>();

    @Mixin
    private ClientOption clients = new ClientOption();

    ChaosCommand(Path projectRoot) {
        super(projectRoot);
    }

    @Override
    List<String> run() throws IOException, InterruptedException {
        if (rate < LEAST_RATE || rate > MAX_RATE) {
            throw new IllegalArgumentException("--rate must be from %d to %d.".formatted(LEAST_RATE, MAX_RATE));
        }
        if (duration.toSeconds() < 1 || duration.toSeconds() > MAX_RECORDS / rate) {
            throw new IllegalArgumentException(
                    "--duration must be from 1s to %ds at this rate.".formatted(MAX_RECORDS / rate));
        }
        Chaos.Script script = new Chaos.Script(
                seed,
                duration,
                Integer.MAX_VALUE,
                named("--faults", faults, Fault.values()),
                rate,
                common.braidSettings,
                clients.kafka);
        Path folder = prepareFolder(duration.toSeconds() * rate * DISK_BYTES_PER_RECORD);
        print("Seed " + seed + ", in " + folder);
        Chaos.Outcome outcome = Chaos.run(script, folder, this::print);
        print(String.format(
                Locale.ROOT,
                "Seed %d: %d faults in %.0f s, %,d records acknowledged, %,d read by all consumers together.",
                seed,
                outcome.faults().size(),
                outcome.seconds(),
                outcome.acknowledged(),
                outcome.read()));
        print(outcome.faults().stream()
                .collect(Collectors.groupingBy(Chaos.Event::fault, TreeMap::new, Collectors.counting()))
                .toString());
        writeJson(outcome);
        return outcome.violations();
    }
}
