package io.braid.internal.bench.fault;

import io.braid.client.ClusterStatus;
import io.braid.client.NodeStatus;
import io.braid.client.StreamConfig;
import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.cluster.Cluster;
import io.braid.internal.bench.cluster.ProcessGroup;
import io.braid.internal.cli.perf.Load;
import io.braid.internal.cli.perf.Workload;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Measures the longest wait of a producer and a consumer while a node fails under a light load. */
public final class Failover {
    private static final int STREAMS = 128;
    private static final int REPLICAS = 3;
    private static final int CHUNK_BYTES = 16 << 10;
    private static final int RECORD_BYTES = 100;
    private static final int RECORDS_PER_SECOND = 500;
    private static final int PRELOAD_RECORD_BYTES = 1000;

    /** A preload is spread over at least this long, so that a small one does not overshoot by much. */
    private static final int PRELOAD_SECONDS = 3;

    private static final Duration WARM_UP = Duration.ofSeconds(8);
    private static final Duration WATCH = Duration.ofSeconds(2);

    /** A follower is a coordinator that does not lead. */
    public enum Case {
        KILL_NON_VOTER,
        KILL_FOLLOWER,
        KILL_LEADER,
        PAUSE_FOLLOWER,
        PAUSE_LEADER,
        ROLLING_RESTART;

        public boolean kills() {
            return compareTo(KILL_LEADER) <= 0;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /**
     * The longest waits of one case, in seconds.
     *
     * @param calmWaitS just before the fault
     * @param consumerWaitS from a send to the consumer, during the fault
     * @param returnWaitS while the node came back and got its logs; null where that is not a step of its own
     */
    public record Result(
            String system,
            String name,
            double calmWaitS,
            double waitS,
            double consumerWaitS,
            @Nullable Double returnWaitS) {}

    private interface Cases {
        void run(Failover failover) throws IOException, InterruptedException;
    }

    private final TimedTarget target;
    private final Load load;

    private Failover(TimedTarget target, Load load) {
        this.target = target;
        this.load = load;
    }

    public static void onBraid(
            ProcessGroup group,
            List<String> settings,
            boolean kafkaClients,
            long preloadBytes,
            List<Case> cases,
            Consumer<Result> results)
            throws IOException, InterruptedException {
        try (Testbed testbed = new Testbed(group, "", settings)) {
            underLoad(testbed.cluster().withKafkaClients(kafkaClients), preloadBytes, failover -> {
                int share = fewestLogs(testbed.awaitHealthy());
                for (Case each : cases) {
                    results.accept(failover.measure(testbed, each, share));
                }
            });
        }
    }

    /** Kills a broker, which here is never a controller. */
    public static void onKafka(Cluster kafka, long preloadBytes, Consumer<Result> results)
            throws IOException, InterruptedException {
        underLoad(kafka, preloadBytes, failover -> {
            double calm = failover.calm();
            kafka.servers().get(kafka.servers().size() - 1).destroyForcibly();
            double wait = failover.outage();
            results.accept(new Result("kafka", Case.KILL_NON_VOTER.toString(), calm, wait, failover.delivery(), null));
        });
    }

    private static void underLoad(Cluster cluster, long preloadBytes, Cases cases)
            throws IOException, InterruptedException {
        preload(cluster, preloadBytes / REPLICAS / PRELOAD_RECORD_BYTES);
        try (TimedTarget target = new TimedTarget(cluster.connect());
                Load load = new Load(target, workload(1, RECORD_BYTES, RECORDS_PER_SECOND))) {
            load.start();
            load.measure(WARM_UP);
            cases.run(new Failover(target, load));
            load.finish().requireComplete();
        }
    }

    private static void preload(Cluster cluster, long records) throws IOException, InterruptedException {
        if (records == 0) {
            return;
        }
        try (TimedTarget target = new TimedTarget(cluster.connect());
                Load load = new Load(target, workload(0, PRELOAD_RECORD_BYTES, 1 + records / PRELOAD_SECONDS))) {
            load.start();
            while (target.completedRecords() < records) {
                load.measure(Duration.ofMillis(50));
            }
        }
    }

    private static Workload workload(int consumers, int recordBytes, long recordsPerSecond) {
        return new Workload(
                STREAMS,
                StreamConfig.defaults().withReplicas(REPLICAS),
                1,
                consumers,
                CHUNK_BYTES,
                recordBytes,
                Duration.ofMillis(1),
                recordsPerSecond);
    }

    private Result measure(Testbed testbed, Case each, int share) throws IOException, InterruptedException {
        double calm = calm();
        int leaderId = awaitBalance(testbed, share).leaderId();
        if (each == Case.ROLLING_RESTART) {
            for (BraidNode node : testbed.nodes()) {
                testbed.terminate(List.of(node));
                testbed.restart(List.of(node));
                awaitBalance(testbed, share);
            }
            return new Result("braid", each.toString(), calm, watch(), delivery(), null);
        }
        BraidNode victim = testbed.nodes().stream()
                .filter(node -> switch (each) {
                    case KILL_NON_VOTER -> !node.isVoter();
                    case KILL_LEADER, PAUSE_LEADER -> node.id() == leaderId;
                    default -> node.isVoter() && node.id() != leaderId;
                })
                .findFirst()
                .orElseThrow();
        double wait;
        double delivery;
        if (each.kills()) {
            testbed.kill(List.of(victim));
            wait = outage();
            delivery = delivery();
            testbed.restart(List.of(victim));
        } else {
            victim.pause();
            wait = outage();
            delivery = delivery();
            victim.resume();
        }
        awaitBalance(testbed, share);
        return new Result("braid", each.toString(), calm, wait, delivery, watch());
    }

    private double calm() throws IOException, InterruptedException {
        target.takeLongestWaitSeconds();
        double wait = watch();
        // What the consumer has waited until now is not the fault's.
        delivery();
        return wait;
    }

    private double delivery() throws IOException, InterruptedException {
        return target.takeLongestDeliverySeconds();
    }

    /** Looks twice, so that a second stall just after the first acknowledgements counts too. */
    private double outage() throws IOException, InterruptedException {
        return Math.max(watch(), watch());
    }

    private double watch() throws IOException, InterruptedException {
        load.measure(WATCH);
        return target.takeLongestWaitSeconds();
    }

    private static ClusterStatus awaitBalance(Testbed testbed, int share) throws IOException, InterruptedException {
        return testbed.awaitStatus("the cluster to heal", status -> {
            List<String> problems = Testbed.problems(status);
            return problems.isEmpty()
                    ? Waiting.unless(fewestLogs(status) >= share, "A node has not got its logs back.")
                    : problems;
        });
    }

    private static int fewestLogs(ClusterStatus status) {
        return status.nodes().stream().mapToInt(NodeStatus::virtualLogs).min().orElse(0);
    }
}
