package io.braid.internal.bench.scale;

import io.braid.client.ClusterStatus;
import io.braid.client.NodeStatus;
import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.cluster.Cluster;
import io.braid.internal.bench.fault.ReplicaFiles;
import io.braid.internal.bench.fault.Testbed;
import io.braid.internal.bench.fault.TimedTarget;
import io.braid.internal.bench.fault.Waiting;
import io.braid.internal.bench.history.Traffic;
import io.braid.internal.cli.perf.Load;
import io.braid.internal.cli.perf.Workload;
import java.io.File;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** A node joins and another leaves, while checked traffic and a timed load go on. */
@Command(name = "elastic", description = "Adds a fifth node under load; then drains and removes another.")
public final class Elastic implements ScaleRun {
    private static final int RECORD_BYTES = 1000;
    private static final int CHECKED_RECORDS_PER_SECOND = 1000;
    private static final int PRELOADED_STREAMS = 128;
    private static final int BURST_RECORDS = 16;
    private static final Duration WATCH = Duration.ofSeconds(3);

    /** The part of an equal share of the written bytes that counts as a node's share. */
    private static final double SHARE = 0.75;

    private static final Workload TIMED =
            new Workload(512, Rig.STREAM, 1, 1, 16 << 10, RECORD_BYTES, Duration.ofMillis(1), 2000);

    @Option(
            names = "--preload",
            paramLabel = "SIZE",
            converter = Bytes.class,
            description = "Written first, copies included (default: 4GB).")
    private long preloadBytes = 4_000_000_000L;

    @Override
    public long neededBytes() {
        Rig.requireRange("--preload", preloadBytes, 10_000_000, 20_000_000_000L, "10MB to 20GB");
        return 2 * preloadBytes + 3_000_000_000L;
    }

    @Override
    public void run(Rig rig) throws IOException, InterruptedException {
        rig.onCluster("braid", List.of(), (testbed, group) -> {
            testbed.braid().admin().createStreams(Rig.names("past-", PRELOADED_STREAMS), Rig.STREAM);
            try (Feed past = new Feed(testbed.braid(), "past-", PRELOADED_STREAMS, RECORD_BYTES)) {
                for (long burst = 0; burst < preloadBytes / Rig.REPLICAS / RECORD_BYTES / BURST_RECORDS; burst++) {
                    past.append((int) (burst % PRELOADED_STREAMS), BURST_RECORDS);
                }
                past.flush();
                underLoad(rig, testbed);
                past.readAll();
                rig.note("preloaded values, all read back", past.writtenBytes() / Rig.MB, "MB");
            }
        });
    }

    private static void underLoad(Rig rig, Testbed testbed) throws IOException, InterruptedException {
        try (Traffic traffic = new Traffic(testbed.cluster(), RECORD_BYTES);
                TimedTarget target = new TimedTarget(testbed.cluster().connect());
                Load load = new Load(target, TIMED)) {
            traffic.startProducers(CHECKED_RECORDS_PER_SECOND);
            traffic.startConsumer("The consumer");
            load.start();
            load.measure(WATCH.multipliedBy(3));
            target.takeLongestWaitSeconds();
            load.measure(WATCH);
            rig.note("longest pause before", target.takeLongestWaitSeconds(), "s");
            grow(rig, testbed, load);
            rig.atMost("longest pause while it joined", target.takeLongestWaitSeconds(), "s", 1);
            shrink(rig, testbed, testbed.nodes().get(Cluster.BROKERS - 1));
            load.measure(WATCH);
            rig.note("longest pause while that left", target.takeLongestWaitSeconds(), "s");
            load.finish().requireComplete();
            traffic.stopProducers();
            testbed.awaitDelivery(traffic);
            traffic.startFinalRead();
            testbed.awaitDelivery(traffic);
            List<String> violations = traffic.history().violations();
            rig.atMost("client errors, and records lost or changed", violations.size(), "", 0);
            if (!violations.isEmpty()) {
                throw new IOException(String.join("\n", violations));
            }
        }
    }

    private static void grow(Rig rig, Testbed testbed, Load load) throws IOException, InterruptedException {
        Set<String> history = testbed.nodes().stream()
                .flatMap(node -> ReplicaFiles.list(node).stream())
                .map(Elastic::segment)
                .collect(Collectors.toSet());
        long startNanos = System.nanoTime();
        BraidNode added = testbed.addNode();
        testbed.awaitStatus(added + " to take its share", status -> {
            double percent = percentOfWrites(status, added);
            return Waiting.unless(percent >= SHARE * 100 / testbed.nodes().size(), "It takes " + percent + "%.");
        });
        rig.atMost("a fifth node's start until it has its share", Waiting.secondsSince(startNanos), "s", 30);
        load.measure(WATCH);
        rig.note("its part of the writes", percentOfWrites(testbed.awaitHealthy(), added), "%");
        long copiedBytes = ReplicaFiles.list(added).stream()
                .filter(file -> history.contains(segment(file)))
                .mapToLong(File::length)
                .sum();
        rig.atMost("history copied to it", (double) copiedBytes, "B", 0);
    }

    private static void shrink(Rig rig, Testbed testbed, BraidNode node) throws IOException, InterruptedException {
        rig.note("replicas on " + node, node.replicaBytes() / Rig.MB, "MB");
        long startNanos = System.nanoTime();
        testbed.braid().admin().drainNode(node.id());
        testbed.awaitStatus(node + " to be empty", status -> {
            NodeStatus left = status.nodes().get(node.id());
            return Waiting.unless(
                    left.virtualLogs() == 0 && left.replicas() == 0,
                    "It has " + left.virtualLogs() + " logs and " + left.replicas() + " replicas.");
        });
        testbed.remove(node);
        testbed.awaitHealthy();
        rig.note("drain and remove it", Waiting.secondsSince(startNanos), "s");
    }

    private static double percentOfWrites(ClusterStatus status, BraidNode node) {
        long all = status.nodes().stream().mapToLong(NodeStatus::bytesPerSecond).sum();
        long own = status.nodes().stream()
                .filter(each -> each.id() == node.id())
                .mapToLong(NodeStatus::bytesPerSecond)
                .sum();
        return 100.0 * own / Math.max(1, all);
    }

    /** A replica's name, without the ending that says whether it is sealed. */
    private static String segment(File replica) {
        return replica.getName().substring(0, replica.getName().lastIndexOf('.'));
    }
}
