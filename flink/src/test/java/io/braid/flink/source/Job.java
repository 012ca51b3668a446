package io.braid.flink.source;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.flink.Flink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.core.execution.CheckpointType;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.Gauge;
import org.apache.flink.metrics.Metric;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.testutils.InMemoryReporter;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.util.ExceptionUtils;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** A running job, and all that has reached its sink, also from attempts that failed. */
final class Job implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Map<UUID, Job> RUNNING = new ConcurrentHashMap<>();

    private final UUID key = UUID.randomUUID();
    private final Queue<Element> elements = new ConcurrentLinkedQueue<>();
    private final AtomicLong watermark = new AtomicLong(Long.MIN_VALUE);
    private final MiniCluster cluster;
    private final InMemoryReporter reporter;
    private final JobClient client;
    private final CompletableFuture<?> result;

    /** {@code watermark} is the last one before it. */
    record Element(String value, int subtask, Long timestamp, long watermark) {}

    Job(Flink flink, DataStream<String> values) {
        this.cluster = flink.cluster();
        this.reporter = flink.reporter();
        RUNNING.put(key, this);
        values.sinkTo(new Recorder(key)).setParallelism(values.getParallelism());
        try {
            client = values.getExecutionEnvironment().executeAsync();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
        result = client.getJobExecutionResult();
    }

    List<Element> elements() {
        return List.copyOf(elements);
    }

    List<String> values() {
        return elements.stream().map(Element::value).toList();
    }

    /** The highest that any of the sink's subtasks has had. */
    long watermark() {
        return watermark.get();
    }

    /** The sum of the source's counters or gauges of this name. */
    long metric(String name) {
        return reporter
                .findMetrics(client.getJobID(), "\\.Source: braid\\.(\\d+\\.)?" + Pattern.quote(name) + "$")
                .values()
                .stream()
                .mapToLong(metric -> metric instanceof Counter counter
                        ? counter.getCount()
                        : ((Number) ((Gauge<?>) metric).getValue()).longValue())
                .sum();
    }

    /** The value of one of the job's own gauges. */
    long jobMetric(String name) {
        Metric metric =
                reporter.findMetric(client.getJobID(), "\\." + name + "$").orElseThrow();
        return ((Number) ((Gauge<?>) metric).getValue()).longValue();
    }

    /** Gives up at once when the job fails. */
    void await(ThrowingRunnable assertion) {
        Awaitility.await()
                .atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .failFast(() -> {
                    result.getNow(null);
                })
                .untilAsserted(assertion);
    }

    void awaitValues(String... expected) {
        await(() -> assertThat(values()).containsExactlyInAnyOrder(expected));
    }

    void awaitCount(int expected) {
        await(() -> assertThat(elements.size()).isEqualTo(expected));
    }

    void awaitMetric(String name, long expected) {
        await(() -> assertThat(metric(name)).as(name).isEqualTo(expected));
    }

    List<String> awaitEnd() {
        result.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        return values();
    }

    /** Returns the failure with all its causes. */
    String awaitFailure() {
        Throwable failure = result.handle((done, thrown) -> thrown)
                .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                .join();
        assertThat(failure).as("the job's failure").isNotNull();
        return ExceptionUtils.stringifyException(failure);
    }

    /** Returns when one that begins after this call is complete. Flink refuses while a task is starting. */
    void checkpoint() {
        await(() -> assertThat(cluster.triggerCheckpoint(client.getJobID(), CheckpointType.CONFIGURED))
                .succeedsWithin(PATIENCE));
    }

    /** Returns the settings that restore a job from the savepoint. */
    Configuration stopWithSavepoint(Path directory) {
        checkpoint();
        String path = client.stopWithSavepoint(false, directory.toUri().toString(), SavepointFormatType.CANONICAL)
                .join();
        return new Configuration().set(StateRecoveryOptions.SAVEPOINT_PATH, path);
    }

    @Override
    public void close() {
        if (!result.isDone()) {
            client.cancel();
        }
        result.handle((done, thrown) -> done).join();
        RUNNING.remove(key);
    }

    private record Recorder(UUID key) implements Sink<String> {
        @Override
        public SinkWriter<String> createWriter(WriterInitContext init) {
            Job job = RUNNING.get(key);
            int subtask = init.getTaskInfo().getIndexOfThisSubtask();
            return new SinkWriter<>() {
                @Override
                public void write(String value, Context context) {
                    job.elements.add(new Element(value, subtask, context.timestamp(), context.currentWatermark()));
                }

                @Override
                public void writeWatermark(Watermark next) {
                    job.watermark.accumulateAndGet(next.getTimestamp(), Math::max);
                }

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public void close() {}
            };
        }
    }
}
