package io.braid.flink.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.NodeStatus;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import io.braid.flink.BraidSourceBuilder;
import io.braid.flink.Flink;
import io.braid.flink.NodeProcesses;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** {@code -Dbraid.flink.streams=50000} runs it at full size. */
@Tag("slow")
@ExtendWith(Flink.Resolver.class)
class ManyStreamsTest {
    private static final int STREAMS = Integer.getInteger("braid.flink.streams", 2000);
    private static final int STREAMS_PER_REQUEST = 10_000;

    private long lastNanos = System.nanoTime();

    @Test
    @Timeout(value = 10, unit = TimeUnit.MINUTES)
    void aCheckpointingJobSurvivesAKilledBrokerAndFindsANewStream(Flink flink, @TempDir Path directory)
            throws Exception {
        try (NodeProcesses nodes = new NodeProcesses(directory);
                Rig rig = new Rig(nodes.servers(), flink);
                Producer producer = rig.braid.producer().build()) {
            report("Started the clusters");
            List<String> streams = Rig.numbered(rig.name("many-"), STREAMS);
            for (int from = 0; from < STREAMS; from += STREAMS_PER_REQUEST) {
                rig.admin.createStreams(
                        streams.subList(from, Math.min(STREAMS, from + STREAMS_PER_REQUEST)), StreamConfig.defaults());
            }
            send(producer, streams, 0);
            producer.flush();
            report("Created and wrote " + STREAMS + " streams");

            Job job = start(rig, directory.resolve("checkpoints"));
            job.awaitCount(STREAMS);
            report("Started the job and read every stream");
            job.checkpoint();
            job.checkpoint();
            report("Took checkpoints, the last in " + job.jobMetric("lastCheckpointDuration") + " ms with "
                    + job.jobMetric("lastCheckpointSize") + " bytes");

            NodeStatus busiest =
                    Collections.max(rig.admin.clusterStatus().nodes(), Comparator.comparingLong(NodeStatus::lanes));
            assertThat(busiest.lanes()).isGreaterThanOrEqualTo(STREAMS / 4);
            send(producer, streams, 1);
            nodes.kill(busiest.id());
            send(producer, streams, 2);
            job.awaitCount(3 * STREAMS);
            report("Killed the broker of " + busiest.lanes() + " lanes, and read two more records of each stream");

            String added = rig.create("many-added", 1);
            send(producer, List.of(added), 0);
            job.awaitCount(3 * STREAMS + 1);
            report("Read a new stream");
            job.checkpoint();
            System.gc();
            report("Took a checkpoint, and holds "
                    + (ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20) + " MiB of heap");

            Map<String, String> rounds = job.values().stream()
                    .map(value -> value.split(" "))
                    .collect(Collectors.toMap(words -> words[0], words -> words[1], String::concat));
            assertThat(rounds.remove(added)).isEqualTo("0");
            assertThat(rounds.size()).isEqualTo(STREAMS);
            assertThat(new HashSet<>(rounds.values())).containsExactly("012");
        }
    }

    /** The job may not restart, so it has to ride the failover out. */
    private static Job start(Rig rig, Path checkpoints) {
        Configuration config = new Configuration()
                .set(CheckpointingOptions.CHECKPOINTING_INTERVAL, Duration.ofSeconds(1))
                .set(
                        CheckpointingOptions.CHECKPOINTS_DIRECTORY,
                        checkpoints.toUri().toString())
                .set(PipelineOptions.AUTO_WATERMARK_INTERVAL, Duration.ofMillis(200));
        BraidSourceBuilder<String> source =
                rig.source().setStreamPattern(rig.pattern("many-.*")).setDiscoveryInterval(Duration.ofSeconds(1));
        return rig.start(rig.read(source, 2, config, WatermarkStrategy.forMonotonousTimestamps()));
    }

    private static void send(Producer producer, List<String> streams, int round) {
        streams.forEach(stream -> producer.send(stream, (stream + " " + round).getBytes(UTF_8)));
    }

    private void report(String step) {
        long nowNanos = System.nanoTime();
        System.out.printf("%6.1f s  %s%n", (nowNanos - lastNanos) / 1e9, step);
        lastNanos = nowNanos;
    }
}
