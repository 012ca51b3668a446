package io.braid.internal.bench.fault;

import io.braid.client.BraidException;
import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.bench.history.History;
import io.braid.internal.bench.history.Traffic;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;

/** Seeded faults, one after another, under traffic whose whole history is checked. */
public final class Chaos {
    private static final long SCRUB_INTERVAL_MILLIS = 5000;
    private static final long REPAIR_BYTES_PER_SECOND = 256L << 20;

    /** For a heartbeat to carry the scrub's findings to the leader. */
    private static final long REPORT_MILLIS = 2000;

    private static final int LONGEST_CALM_MILLIS = 2000;
    private static final int TYPICAL_VALUE_BYTES = 32;

    /** Nodes live for a minute or so here, and the optimizing compiler would take most of the CPU in that time. */
    private static final String JAVA_OPTIONS = "-XX:TieredStopAtLevel=1";

    private static final List<String> SETTINGS = List.of(
            "virtual-segment.size=256KiB",
            "segment.memory=2MiB",
            "node.cores=1",
            "checkpoint.interval=128KiB",
            "repair.delay=3s",
            "repair.rate=" + REPAIR_BYTES_PER_SECOND,
            "scrub.interval=" + SCRUB_INTERVAL_MILLIS + "ms");

    /**
     * What to run. Each round has every one of the faults once, in a seeded order.
     *
     * @param duration after which no fault begins
     * @param settings for every node, which win over the run's own
     */
    public record Script(
            long seed,
            Duration duration,
            int rounds,
            List<Fault> faults,
            int recordsPerSecond,
            List<String> settings,
            boolean kafkaClients) {}

    /** @param at the time of day, to find the fault in the nodes' logs */
    public record Event(String at, double second, String fault, String detail) {}

    /** The run has passed when there are no violations. */
    public record Outcome(
            long seed, double seconds, long acknowledged, long read, List<Event> faults, List<String> violations) {}

    private final Script script;
    private final Testbed testbed;
    private final Traffic traffic;
    private final Consumer<String> output;
    private final Random random;
    private final List<Event> events = new ArrayList<>();
    private final long startNanos = System.nanoTime();

    private Chaos(Script script, Testbed testbed, Traffic traffic, Consumer<String> output) {
        this.script = script;
        this.testbed = testbed;
        this.traffic = traffic;
        this.output = output;
        random = new Random(script.seed());
    }

    /** Leaves the logs in {@code folder}, and after a violation the data too. */
    public static Outcome run(Script script, Path folder, Consumer<String> output)
            throws IOException, InterruptedException {
        List<String> settings = new ArrayList<>(SETTINGS);
        for (String given : script.settings()) {
            settings.removeIf(own -> given.startsWith(own.substring(0, own.indexOf('=') + 1)));
        }
        settings.addAll(script.settings());
        try (ProcessGroup group = new ProcessGroup("braid", folder);
                Testbed testbed = new Testbed(group, JAVA_OPTIONS, settings)) {
            testbed.cluster().withKafkaClients(script.kafkaClients());
            testbed.addProxies();
            testbed.awaitHealthy();
            try (Traffic traffic = new Traffic(testbed.cluster(), TYPICAL_VALUE_BYTES)) {
                Outcome outcome = new Chaos(script, testbed, traffic, output).run();
                if (!outcome.violations().isEmpty()) {
                    group.keepData();
                }
                return outcome;
            }
        }
    }

    private Outcome run() throws InterruptedException {
        History history = traffic.history();
        try {
            traffic.startConsumer("Consumer 0");
            traffic.startConsumer("Consumer 1");
            traffic.startProducers(script.recordsPerSecond());
            Thread.sleep(LONGEST_CALM_MILLIS);
            testbed.awaitDelivery(traffic);
            injectFaults();
            if (history.violations().isEmpty()) {
                output.accept("Reading everything from the start.");
                testbed.awaitHealthy();
                testbed.awaitDelivery(traffic);
                traffic.stopProducers();
                testbed.awaitDelivery(traffic);
                traffic.startFinalRead();
                testbed.awaitDelivery(traffic);
            }
        } catch (IOException | BraidException e) {
            history.violation(String.valueOf(e.getMessage()));
        }
        return new Outcome(
                script.seed(),
                Waiting.secondsSince(startNanos),
                history.acknowledgedRecords(),
                history.readRecords(),
                events,
                history.violations());
    }

    private void injectFaults() throws IOException, InterruptedException {
        for (int round = 0; round < script.rounds(); round++) {
            List<Fault> faults = new ArrayList<>(script.faults());
            Collections.shuffle(faults, random);
            for (Fault fault : faults) {
                if (System.nanoTime() - startNanos > script.duration().toNanos()
                        || !traffic.history().violations().isEmpty()) {
                    return;
                }
                inject(fault);
            }
        }
    }

    private void inject(Fault fault) throws IOException, InterruptedException {
        Injection injection = new Injection(testbed, random.nextLong(), detail -> announce(fault, detail));
        if (fault.destroysData()) {
            testbed.awaitHealthy();
        }
        injection.inject(fault);
        if (fault.destroysData()) {
            // Until the scrub has found the damage, the cluster may call itself healthy.
            Thread.sleep(scrubMillis(injection.node()));
            testbed.awaitHealthy();
        }
        // Otherwise the next fault meets the cluster in the middle of its recovery.
        if (random.nextBoolean()) {
            testbed.awaitDelivery(traffic);
        }
        Thread.sleep(random.nextInt(LONGEST_CALM_MILLIS));
    }

    /** The rest of a scrub that has just passed the damage, and a whole one, at a quarter of the repair rate. */
    private static long scrubMillis(BraidNode node) {
        long passMillis = node.replicaBytes() * 1000 / (REPAIR_BYTES_PER_SECOND / 4);
        return SCRUB_INTERVAL_MILLIS + 2 * passMillis + REPORT_MILLIS;
    }

    private void announce(Fault fault, String detail) {
        String at = LocalTime.now(ZoneId.systemDefault()).format(DateTimeFormatter.ofPattern("HH:mm:ss.SSS"));
        events.add(new Event(at, Waiting.secondsSince(startNanos), fault.toString(), detail));
        output.accept("%s #%d %s: %s".formatted(at, events.size(), fault, detail));
    }
}
