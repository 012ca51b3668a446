package io.braid.internal.bench.scale;

import io.braid.client.Braid;
import io.braid.client.OutgoingRecord;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.fault.Testbed;
import io.braid.internal.bench.fault.TimedTarget;
import io.braid.internal.bench.fault.Waiting;
import io.braid.internal.bench.history.Traffic;
import io.braid.internal.bench.hostile.Dialect;
import io.braid.internal.bench.hostile.Idlers;
import io.braid.internal.bench.hostile.InflatingBatches;
import io.braid.internal.bench.hostile.KafkaDialect;
import io.braid.internal.bench.hostile.MalformedFrames;
import io.braid.internal.bench.hostile.Mischief;
import io.braid.internal.bench.hostile.NativeDialect;
import io.braid.internal.cli.perf.Load;
import io.braid.internal.cli.perf.Workload;
import io.braid.internal.protocol.runtime.Address;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** One small node, good clients throughout, and one kind of bad client after another. */
@Command(name = "bad-clients", description = "Serves good clients on a 256 MiB heap while others misbehave.")
public final class BadClients implements ScaleRun {
    /** The stream that bad clients read. Its start is only on disk, and its end in memory. */
    private static final String BAIT = "bait";

    private static final int BAIT_RECORDS = 50_000;
    private static final int RECENT_OFFSET = 44_000;
    private static final int BAIT_RECORD_BYTES = 1000;

    /** With long names, so that a listing has half a megabyte. */
    private static final int LISTED_STREAMS = 2000;

    private static final int FRAMES_PER_INFLATING_ROUND = 100_000;
    private static final int SILENT_PER_DEAF = 50;
    private static final int RECORD_BYTES = 100;
    private static final int RECORDS_PER_SECOND = 500;

    /** Each is a chunk, which has a row on the heap until its replica is sealed. Many would pass for a leak. */
    private static final int TIMED_RECORDS_PER_SECOND = 50;

    private static final Duration WATCH = Duration.ofSeconds(1);
    private static final StreamConfig SINGLE = StreamConfig.defaults().withReplicas(1);
    private static final Workload TIMED =
            new Workload(16, SINGLE, 1, 1, 16 << 10, RECORD_BYTES, Duration.ofMillis(1), TIMED_RECORDS_PER_SECOND);

    /** For classes that only bad clients make the node load, and for what the good ones have added meanwhile. */
    private static final double HEAP_SLACK_MB = 8;

    /** The allocator keeps some empty blocks for each thread. */
    private static final double DIRECT_SLACK_MB = 64;

    private static final int FILE_SLACK = 16;

    /** A fetch session outlives its connection by half a minute. */
    private static final int SETTLING_LOOKS = 10;

    @Option(names = "--frames", paramLabel = "N", description = "Malformed frames (default: 1000000).")
    private int frames = 1_000_000;

    @Option(
            names = "--connections",
            paramLabel = "N",
            description = "Silent connections. A fiftieth as many never read (default: 5000).")
    private int connections = 5000;

    @Option(names = "--hold", paramLabel = "TIME", description = "How long each of those two goes on (default: 25s).")
    private Duration hold = Duration.ofSeconds(25);

    @Option(names = "--max-wait", paramLabel = "TIME", description = "The target for good clients (default: 5s).")
    private Duration maxWait = Duration.ofSeconds(5);

    @Override
    public long neededBytes() {
        Rig.requireRange("--frames", frames, 100, 100_000_000, "100 to 100000000");
        Rig.requireRange("--connections", connections, 400, 20_000, "400 to 20000");
        Rig.requireRange("--hold", hold.toSeconds(), 1, 3600, "1s to 1h");
        return 1_000_000_000;
    }

    @Override
    public void run(Rig rig) throws IOException, InterruptedException {
        Map<String, Mischief> phases = new LinkedHashMap<>();
        phases.put("malformed", new MalformedFrames(frames / 2));
        phases.put("inflating", new InflatingBatches(Math.max(1, frames / FRAMES_PER_INFLATING_ROUND)));
        phases.put("silent", Idlers.silent(connections / 2, hold));
        phases.put("not reading", Idlers.deaf(connections / SILENT_PER_DEAF / 2, hold, 0, RECENT_OFFSET));
        rig.onCluster("braid", 1, List.of("memory=608MiB"), (testbed, group) -> {
            createStreams(testbed.braid());
            try (Traffic traffic = new Traffic(testbed.cluster(), RECORD_BYTES);
                    TimedTarget target = new TimedTarget(testbed.cluster().connect());
                    Load load = new Load(target, TIMED)) {
                traffic.startProducers(RECORDS_PER_SECOND);
                traffic.startConsumer("The consumer");
                load.start();
                new Siege(rig, testbed, target, load).run(phases);
                load.finish().requireComplete();
                traffic.stopProducers();
                testbed.awaitDelivery(traffic);
                traffic.startFinalRead();
                testbed.awaitDelivery(traffic);
                rig.violations().addAll(traffic.history().violations());
                rig.note("checked records", (double) traffic.history().acknowledgedRecords(), "");
            }
        });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Closing throws if a record was not stored.
    private static void createStreams(Braid braid) {
        braid.admin().createStreams(List.of(BAIT, Newcomer.STREAM), SINGLE);
        braid.admin().createStreams(Rig.names("listed-".repeat(30), LISTED_STREAMS), SINGLE);
        try (Producer producer = braid.producer().build()) {
            for (int i = 0; i < BAIT_RECORDS; i++) {
                producer.send(BAIT, OutgoingRecord.of(new byte[BAIT_RECORD_BYTES]));
            }
        }
    }

    /** The phases, under a load that is running. */
    private final class Siege {
        private final Rig rig;
        private final Testbed testbed;
        private final BraidNode node;
        private final TimedTarget target;
        private final Load load;
        private final List<Dialect> dialects;

        Siege(Rig rig, Testbed testbed, TimedTarget target, Load load) throws IOException {
            this.rig = rig;
            this.testbed = testbed;
            this.target = target;
            this.load = load;
            node = testbed.nodes().get(0);
            dialects = List.of(
                    new NativeDialect(node.address(), BAIT),
                    new KafkaDialect(Address.parse(node.kafkaAddress()), BAIT));
        }

        void run(Map<String, Mischief> phases) throws IOException, InterruptedException {
            Newcomer.visit(testbed.cluster().addresses(), BAIT);
            load.measure(WATCH.multipliedBy(3));
            NodeUse before = NodeUse.of(node);
            target.takeLongestWaitSeconds();
            target.takeLongestDeliverySeconds();
            endure("calm", dialect -> Map.of());
            for (Map.Entry<String, Mischief> phase : phases.entrySet()) {
                endure(phase.getKey(), phase.getValue());
            }
            compareWith(before);
        }

        /** On both ports at once. */
        private void endure(String phase, Mischief mischief) throws IOException, InterruptedException {
            List<FutureTask<Map<String, Long>>> tasks = new ArrayList<>();
            for (int i = 0; i < dialects.size() * mischief.callers(); i++) {
                Dialect dialect = dialects.get(i % dialects.size());
                FutureTask<Map<String, Long>> task = new FutureTask<>(() -> mischief.commit(dialect));
                Thread thread = new Thread(task, "bad-client");
                thread.setDaemon(true);
                thread.start();
                tasks.add(task);
            }
            long startNanos = System.nanoTime();
            double newcomerSeconds = 0;
            do {
                load.measure(WATCH);
                testbed.awaitNone("nothing", List::of);
                newcomerSeconds = Math.max(
                        newcomerSeconds, Newcomer.visit(testbed.cluster().addresses(), BAIT));
            } while (!tasks.stream().allMatch(FutureTask::isDone));
            sum(phase, tasks).forEach((name, count) -> rig.note(phase + ": " + name, count.doubleValue(), ""));
            rig.note(phase + ": lasted", Waiting.secondsSince(startNanos), "s");
            double most = maxWait.toMillis() / 1e3;
            rig.atMost(phase + ": producer's longest wait", target.takeLongestWaitSeconds(), "s", most);
            rig.atMost(phase + ": consumer's longest wait", target.takeLongestDeliverySeconds(), "s", most);
            rig.atMost(phase + ": new client's longest visit", newcomerSeconds, "s", most);
        }

        private Map<String, Long> sum(String phase, List<FutureTask<Map<String, Long>>> tasks)
                throws IOException, InterruptedException {
            Map<String, Long> counts = new TreeMap<>();
            for (FutureTask<Map<String, Long>> task : tasks) {
                try {
                    task.get().forEach((name, count) -> counts.merge(name, count, Long::sum));
                } catch (ExecutionException e) {
                    testbed.awaitNone("nothing", List::of);
                    throw new IOException("In the phase '" + phase + "': " + e.getCause(), e);
                }
            }
            return counts;
        }

        private void compareWith(NodeUse before) throws IOException, InterruptedException {
            double heapMb = before.heapBytes() / Rig.MB;
            double directMb = before.directBytes() / Rig.MB;
            NodeUse after = NodeUse.of(node);
            for (int i = 0; i < SETTLING_LOOKS; i++) {
                if (after.heapBytes() / Rig.MB > heapMb + HEAP_SLACK_MB
                        || after.directBytes() / Rig.MB > directMb + DIRECT_SLACK_MB
                        || after.connections() > before.connections()) {
                    load.measure(WATCH.multipliedBy(4));
                    after = NodeUse.of(node);
                }
            }
            rig.note("heap before", heapMb, "MB");
            rig.atMost("heap after", after.heapBytes() / Rig.MB, "MB", heapMb + HEAP_SLACK_MB);
            rig.note("direct memory beside segments before", directMb, "MB");
            rig.atMost(
                    "direct memory beside segments after",
                    after.directBytes() / Rig.MB,
                    "MB",
                    directMb + DIRECT_SLACK_MB);
            rig.note("connections before", before.connections(), "");
            rig.atMost("connections after", after.connections(), "", before.connections());
            rig.note("open files before", before.openFiles(), "");
            rig.atMost("open files after", after.openFiles(), "", before.openFiles() + FILE_SLACK);
        }
    }
}
