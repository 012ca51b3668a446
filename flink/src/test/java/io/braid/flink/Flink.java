package io.braid.flink;

import java.time.Duration;
import java.util.List;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.util.TestStreamEnvironment;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.support.TypeBasedParameterResolver;

/** A Flink cluster in this process, on loopback, whose metrics tests can read. */
public final class Flink implements AutoCloseable {
    private static final int SLOTS = 8;

    private final InMemoryReporter reporter = InMemoryReporter.createWithRetainedMetrics();
    private final MiniCluster cluster;

    private Flink() {
        Configuration config = reporter.addToConfiguration(new Configuration())
                // Otherwise alignment acts on a watermark some intervals late.
                .set(PipelineOptions.WATERMARK_ALIGNMENT_BUFFER_SIZE, 0)
                .set(RestOptions.BIND_PORT, "0")
                .set(RestOptions.BIND_ADDRESS, "127.0.0.1")
                .set(JobManagerOptions.BIND_HOST, "127.0.0.1")
                .set(TaskManagerOptions.BIND_HOST, "127.0.0.1");
        cluster = new MiniCluster(new MiniClusterConfiguration.Builder()
                .setConfiguration(config)
                .setNumSlotsPerTaskManager(SLOTS)
                .build());
        try {
            cluster.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    /** The one that all tests share. It starts when first needed, and stops after the last test. */
    public static Flink of(ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Flink.class, key -> new Flink(), Flink.class);
    }

    /**
     * Settings for a job that restarts up to {@code times} times, after Flink's usual delay. Without one, a subtask may
     * be reset while its source's enumerator is in a checkpoint, and Flink then ends the process.
     */
    public static Configuration restarting(int times) {
        return new Configuration()
                .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, times)
                .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ofSeconds(1));
    }

    /** Its jobs take no checkpoints, and end at their first failure, unless {@code config} says otherwise. */
    public StreamExecutionEnvironment environment(int parallelism, Configuration config) {
        Configuration all = new Configuration()
                .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
                .set(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ofMillis(10));
        all.addAll(config);
        return new TestStreamEnvironment(cluster, all, parallelism, List.of(), List.of());
    }

    public MiniCluster cluster() {
        return cluster;
    }

    public InMemoryReporter reporter() {
        return reporter;
    }

    @Override
    public void close() throws Exception {
        cluster.close();
    }

    /** Gives a test the shared cluster. */
    public static final class Resolver extends TypeBasedParameterResolver<Flink> {
        @Override
        public Flink resolveParameter(ParameterContext parameter, ExtensionContext context) {
            return of(context);
        }
    }
}
