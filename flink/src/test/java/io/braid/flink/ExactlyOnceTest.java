package io.braid.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.configuration.ExternalizedCheckpointRetention.RETAIN_ON_CANCELLATION;
import static org.apache.flink.runtime.testutils.CommonTestUtils.getLatestCompletedCheckpointPath;
import static org.apache.flink.runtime.testutils.CommonTestUtils.waitUntilCondition;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.Braid;
import io.braid.client.NodeStatus;
import io.braid.client.TransactionalProducer;
import io.braid.node.EmbeddedCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A job from Braid to Braid, through faults on both sides. {@code -Dbraid.flink.records} sets its size. */
@Tag("slow")
@Timeout(value = 10, unit = TimeUnit.MINUTES)
@ExtendWith(Flink.Resolver.class)
class ExactlyOnceTest {
    private static final int RECORDS = Integer.getInteger("braid.flink.records", 100_000);
    private static final int TENTH = RECORDS / 10;
    private static final Duration LONG_TIMEOUT = Duration.ofHours(1);

    /** What happens, once, when the job meets a number. So each fault strikes while records flow. */
    private static final Map<Integer, Runnable> FAULTS = new ConcurrentHashMap<>();

    private static final LongAdder MAPPED = new LongAdder();

    @TempDir
    Path folder;

    private Flink flink;

    @BeforeEach
    void reset(Flink shared) {
        flink = shared;
        FAULTS.clear();
        MAPPED.reset();
    }

    @Test
    void throughTaskFailuresAKilledBrokerAndRescaling() throws Exception {
        try (NodeProcesses cluster = new NodeProcesses(folder);
                Braid braid = Braid.connect(cluster.servers());
                Numbers numbers = new Numbers(braid)) {
            braid.admin().rebalance();
            waitUntilCondition(() -> nodeZero(braid).lanes() > 0);
            for (int tenth : new int[] {0, 2, 4, 7, 9}) {
                FAULTS.put(tenth * TENTH + TENTH / 2, () -> {
                    throw new IllegalStateException("A planned task failure.");
                });
            }
            FAULTS.put(3 * TENTH + TENTH / 2, () -> cluster.kill(0));
            long startNanos = System.nanoTime();

            JobClient job = submit(cluster.servers(), 3, checkpointing(), LONG_TIMEOUT);
            feed(numbers, job, 1, 6);
            job = submit(cluster.servers(), 2, from(stop(job)), LONG_TIMEOUT);
            feed(numbers, job, 7, 9);
            job = submit(cluster.servers(), 4, from(stop(job)), LONG_TIMEOUT);
            numbers.writeUpTo(RECORDS);
            numbers.finish(job);

            assertThat(FAULTS).isEmpty();
            assertThat(nodeZero(braid).isUp()).isFalse();
            assertThat(MAPPED.sum()).isGreaterThan(RECORDS);
            System.out.printf(
                    "%,d records exactly once in %.1f s; %,d were processed again.%n",
                    RECORDS, (System.nanoTime() - startNanos) / 1e9, MAPPED.sum() - RECORDS);
        }
    }

    @Test
    void afterAnOutageLongerThanTheTransactionTimeOut() throws Exception {
        Duration timeout = Duration.ofSeconds(10);
        int early = Math.min(TENTH, 50_000);
        try (EmbeddedCluster cluster = EmbeddedCluster.start(3);
                Braid braid = Braid.connect(cluster.servers());
                Numbers numbers = new Numbers(braid)) {
            numbers.writeUpTo(early);
            // A savepoint that does not stop the job commits nothing, and this job takes no checkpoints.
            JobClient job = submit(cluster.servers(), 3, new Configuration(), timeout);
            waitUntilCondition(() -> MAPPED.sum() == early);
            String savepoint = job.triggerSavepoint(folder.toUri().toString(), SavepointFormatType.CANONICAL)
                    .get();
            cancel(job);

            try (TransactionalProducer witness = braid.producer().buildTransactional("witness", timeout)) {
                witness.begin();
                witness.send("even", new byte[1]);
                witness.flush();
                cluster.restart();
                waitUntilCondition(
                        () -> braid.admin().listTransactions("witness").isEmpty());
            }
            assertThat(braid.admin().listTransactions("copy/"))
                    .hasSize(3)
                    .allSatisfy(prepared -> assertThat(prepared.age()).isGreaterThan(timeout));
            assertThat(numbers.poll()).isZero();

            job = submit(cluster.servers(), 2, from(savepoint), LONG_TIMEOUT);
            numbers.writeUpTo(RECORDS);
            numbers.finish(job);
        }
    }

    /** Unlike a stop with a savepoint, a cancellation leaves transactions for the next run to commit or abort. */
    @Test
    void fromRetainedCheckpointsAtAnyParallelism() throws Exception {
        int[] parallelisms = {2, 5, 1, 4, 6, 3};
        int step = RECORDS / (2 * parallelisms.length);
        Configuration config = new Configuration()
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(50))
                .set(CheckpointingOptions.CHECKPOINTS_DIRECTORY, folder.toUri().toString())
                .set(CheckpointingOptions.EXTERNALIZED_CHECKPOINT_RETENTION, RETAIN_ON_CANCELLATION)
                .set(CheckpointingOptions.ENABLE_UNALIGNED, true)
                .set(PipelineOptions.OPERATOR_CHAINING, false);
        try (EmbeddedCluster cluster = EmbeddedCluster.start(3);
                Braid braid = Braid.connect(cluster.servers());
                Numbers numbers = new Numbers(braid)) {
            for (int run = 0; run < parallelisms.length; run++) {
                JobClient job = submit(cluster.servers(), parallelisms[run], config, LONG_TIMEOUT);
                numbers.writeUpTo((2 * run + 1) * step);
                numbers.awaitUpTo((2 * run + 1) * step, job);
                numbers.writeUpTo((2 * run + 2) * step);
                cancel(job);
                config.set(
                        StateRecoveryOptions.SAVEPOINT_PATH,
                        getLatestCompletedCheckpointPath(job.getJobID(), flink.cluster())
                                .orElseThrow());
            }
            numbers.finish(submit(cluster.servers(), 2, config, LONG_TIMEOUT));
        }
    }

    /** Leaves the last tenth under way. */
    private static void feed(Numbers numbers, JobClient job, int firstTenth, int lastTenth) throws Exception {
        for (int tenths = firstTenth; tenths <= lastTenth; tenths++) {
            numbers.writeUpTo(tenths * TENTH);
            numbers.awaitUpTo((tenths - 1) * TENTH, job);
        }
    }

    private String stop(JobClient job) throws Exception {
        return job.stopWithSavepoint(false, folder.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
    }

    private static void cancel(JobClient job) throws Exception {
        job.cancel().get();
        job.getJobExecutionResult().handle((result, cancelled) -> null).get();
    }

    private static NodeStatus nodeZero(Braid braid) {
        return braid.admin().clusterStatus().nodes().stream()
                .filter(node -> node.id() == 0)
                .findFirst()
                .orElseThrow();
    }

    private static Configuration checkpointing() {
        return new Configuration().set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofMillis(200));
    }

    private static Configuration from(String savepoint) {
        return checkpointing().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);
    }

    private JobClient submit(String servers, int parallelism, Configuration config, Duration timeout) throws Exception {
        config.addAll(Flink.restarting(FAULTS.size()));
        BraidSource<String> source = BraidSource.<String>builder()
                .setServers(servers)
                .setStreams(Numbers.INPUT)
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .setUnbounded(BraidOffsets.sealed())
                .build();
        BraidSink<String> sink = BraidSink.<String>builder()
                .setServers(servers)
                .setRecordSerializer(BraidSerializationSchema.<String>builder()
                        .setStreamSelector(Numbers::outputOf)
                        .setKeySerializationSchema(record -> record.strip().getBytes(UTF_8))
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build())
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix("copy")
                .setTransactionTimeout(timeout)
                .build();
        StreamExecutionEnvironment environment = flink.environment(parallelism, config);
        DataStream<String> input = environment
                .fromSource(source, WatermarkStrategy.noWatermarks(), "input")
                .uid("input");
        // Only records in a shuffle can be overtaken by a checkpoint.
        (config.get(CheckpointingOptions.ENABLE_UNALIGNED) ? input.rebalance() : input)
                .map(ExactlyOnceTest::meet)
                .uid("faults")
                .sinkTo(sink)
                .uid("output");
        return environment.executeAsync();
    }

    private static String meet(String record) {
        MAPPED.increment();
        Runnable fault = FAULTS.remove(Numbers.numberOf(record));
        if (fault != null) {
            fault.run();
        }
        return record;
    }
}
