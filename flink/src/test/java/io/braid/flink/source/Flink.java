package io.braid.flink.source;

import java.util.List;
import java.time.Duration;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.configuration.JobManagerOptions;
import org.apache.flink.configuration.TaskManagerOptions;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.util.TestStreamEnvironment;

/** A Flink cluster in this process, on loopback, whose metrics tests can read. */
final class Flink implements AutoCloseable {
    private static final int SLOTS = 8;

    private final InMemoryReporter reporter = InMemoryReporter.createWithRetainedMetrics();
    private final MiniCluster cluster;

    Flink() {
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

    /** Its jobs take no checkpoints, and end at their first failure, unless {@code config} says otherwise. */
    StreamExecutionEnvironment environment(int parallelism, Configuration config) {
        Configuration all = new Configuration()
                .set(RestartStrategyOptions.RESTART_STRATEGY, "none")
                .set(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ofMillis(10));
        all.addAll(config);
        return new TestStreamEnvironment(cluster, all, parallelism, List.of(), List.of());
    }

    Job start(DataStream<String> values) {
        return new Job(cluster, reporter, values);
    }

    @Override
    public void close() throws Exception {
        cluster.close();
    }
}
