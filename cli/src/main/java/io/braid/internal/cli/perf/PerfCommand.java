package io.braid.internal.cli.perf;

import io.braid.client.Durability;
import io.braid.client.StreamConfig;
import io.braid.internal.cli.options.Converters;
import io.braid.internal.cli.options.ServersOption;
import io.braid.internal.cli.terminal.Terminal;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** {@code braid perf}. */
@Command(
        name = "perf",
        sortOptions = false,
        description = "Put load on fresh streams, report rates and latencies, and check that all of it can be read.")
public final class PerfCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec = CommandSpec.create();

    @Mixin
    private ServersOption servers = new ServersOption();

    @Option(names = "--streams", paramLabel = "N", description = "Streams to create. Default: 512.")
    private int streams = 512;

    @Option(names = "--streamlets", paramLabel = "M", description = "Streamlets of each stream. Default: 1.")
    private int streamlets = 1;

    @Option(names = "--active-groups", paramLabel = "Q", description = "Lanes of each streamlet. Default: 1.")
    private int activeGroups = 1;

    @Option(names = "--replicas", paramLabel = "R", description = "Copies of each record. Default: the cluster's.")
    private @Nullable Integer replicas;

    @Option(names = "--durability", paramLabel = "replicated|fsync", description = "Default: replicated.")
    private Durability durability = Durability.REPLICATED;

    @Option(names = "--producers", paramLabel = "P", description = "Each writes to every streamlet. Default: 4.")
    private int producers = 4;

    @Option(names = "--consumers", paramLabel = "C", description = "They share the streamlets out. Default: 0.")
    private int consumers;

    @Option(
            names = "--chunk-size",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "Default: 1KiB.")
    private int chunkBytes = 1024;

    @Option(
            names = "--record-size",
            paramLabel = "SIZE",
            converter = Converters.Size.class,
            description = "At least 8 bytes. Default: 100.")
    private int recordBytes = 100;

    @Option(names = "--linger", paramLabel = "TIME", converter = Converters.Time.class, description = "Default: 1ms.")
    private Duration linger = Duration.ofMillis(1);

    @Option(names = "--rate", paramLabel = "R", description = "Records a second in all. Default: 0, for no limit.")
    private long recordsPerSecond = Workload.FULL_RATE;

    @Option(
            names = "--warmup",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "Load before measuring. Default: 30s.")
    private Duration warmUp = Duration.ofSeconds(30);

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "How long to measure. Default: 20s.")
    private Duration duration = Duration.ofSeconds(20);

    @Option(names = "--keep", description = "Do not delete the streams afterwards.")
    private boolean keep;

    @Option(names = "--json", description = "Print one JSON object.")
    private boolean json;

    private final Terminal terminal;

    PerfCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        Workload workload = workload();
        try (InterruptOnExit exit = new InterruptOnExit();
                LoadTarget target = new BraidTarget(servers.servers(), servers.security(terminal))) {
            Load load = new Load(target, workload);
            try (Cleanup cleanup = keep ? load::close : load::discard) {
                measure(load, workload);
            }
            return 0;
        } catch (InterruptedException stoppedByUser) {
            return 1;
        }
    }

    private void measure(Load load, Workload workload) throws InterruptedException {
        progress("Creating the streams...");
        int actualReplicas = load.start();
        progress("Warming up...");
        load.measure(warmUp);
        progress("Measuring...");
        Measurement measured = load.measure(duration);
        progress("Reading everything back...");
        Totals totals = load.finish();

        PerfReport report = new PerfReport(workload, load.lanes(), actualReplicas, measured, totals);
        PrintWriter out = spec.commandLine().getOut();
        out.print(json ? report.json() + System.lineSeparator() : report.text());
        out.flush();
        totals.requireComplete();
    }

    private Workload workload() {
        if (duration.isZero()) {
            throw new ParameterException(spec.commandLine(), "--duration must be more than 0.");
        }
        try {
            StreamConfig config = StreamConfig.defaults()
                    .withStreamlets(streamlets)
                    .withActiveGroups(activeGroups)
                    .withDurability(durability);
            return new Workload(
                    streams,
                    replicas == null ? config : config.withReplicas(replicas),
                    producers,
                    consumers,
                    chunkBytes,
                    recordBytes,
                    linger,
                    recordsPerSecond);
        } catch (IllegalArgumentException e) {
            throw new ParameterException(spec.commandLine(), e.getMessage(), e);
        }
    }

    @SuppressWarnings("SystemConsoleNull") // On JDK 22 to 24 alone, a redirected stderr gets these lines too.
    private void progress(String step) {
        if (System.console() != null) {
            spec.commandLine().getErr().println(step);
        }
    }

    /** As a resource, a cleanup that fails too does not hide the first failure. */
    private interface Cleanup extends AutoCloseable {
        @Override
        void close();
    }
}
