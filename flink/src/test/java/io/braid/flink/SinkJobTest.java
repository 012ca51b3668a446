package io.braid.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.Isolation;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SinkJobTest {
    @RegisterExtension
    static final MiniClusterExtension FLINK = new MiniClusterExtension(new MiniClusterResourceConfiguration.Builder()
            .setNumberSlotsPerTaskManager(2)
            .build());

    private static final AtomicBoolean FAILURE_DUE = new AtomicBoolean();

    private final SinkOutput output = new SinkOutput();

    @ParameterizedTest
    @CsvSource({"BATCH, false", "STREAMING, false", "STREAMING, true"})
    void aBoundedJobThatFailsOnceCommitsEachRecordOnce(RuntimeExecutionMode mode, boolean checkpoints)
            throws Exception {
        StreamExecutionEnvironment environment = environment(1);
        environment.setRuntimeMode(mode);
        if (checkpoints) {
            environment.enableCheckpointing(50);
        }
        FAILURE_DUE.set(true);
        environment
                .fromSequence(0, 9_999)
                .map(number -> {
                    if (number == 4_000 && FAILURE_DUE.getAndSet(false)) {
                        throw new IllegalStateException("A planned task failure.");
                    }
                    return number.toString();
                })
                .sinkTo(output.sink(DeliveryGuarantee.EXACTLY_ONCE).build());

        environment.execute();

        assertThat(FAILURE_DUE).isFalse();
        assertThat(output.undecided()).isEmpty();
        assertThat(output.committed().stream().map(Long::valueOf).sorted().toList())
                .isEqualTo(LongStream.range(0, 10_000).boxed().toList());
    }

    @Test
    void aMissingStreamFailsTheJob() {
        SharedCluster.braid().admin().deleteStream(output.name);
        StreamExecutionEnvironment environment = environment(0);
        environment.fromData("a").sinkTo(output.sink(DeliveryGuarantee.NONE).build());

        assertThatThrownBy(environment::execute).rootCause().hasMessageContaining(output.name);
    }

    @Test
    void theExampleInTheDocsRuns() throws Exception {
        Matcher example = Pattern.compile("\n## Sink\n.*?```java\n(.*?)```", Pattern.DOTALL)
                .matcher(Files.readString(Path.of("../docs/flink.md")));
        assertThat(example.find()).isTrue();
        assertThat(Files.readString(Path.of("src/test/java/io/braid/flink/SinkJobTest.java")))
                .containsIgnoringWhitespaces(example.group(1));
        SharedCluster.braid().admin().createStream("visits");

        runExample(environment(0), SharedCluster.servers());

        assertThat(SinkOutput.read("visits", Isolation.READ_COMMITTED))
                .extracting(record -> new String(record.key(), UTF_8) + "=" + new String(record.value(), UTF_8))
                .containsExactlyInAnyOrder("ada=ada /home", "bob=bob /cart");
    }

    private static void runExample(StreamExecutionEnvironment env, String servers) throws Exception {
        BraidSink<String> sink = BraidSink.<String>builder()
                .setServers(servers)
                .setRecordSerializer(BraidSerializationSchema.<String>builder()
                        .setStream("visits")
                        .setKeySerializationSchema(visit -> visit.split(" ")[0].getBytes(UTF_8))
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build())
                .setDeliveryGuarantee(DeliveryGuarantee.EXACTLY_ONCE)
                .setTransactionalIdPrefix("visit-job")
                .build();
        env.enableCheckpointing(1000);
        env.fromData("ada /home", "bob /cart").sinkTo(sink).uid("visits");
        env.execute();
    }

    private static StreamExecutionEnvironment environment(int restarts) {
        return StreamExecutionEnvironment.getExecutionEnvironment(new Configuration()
                        .set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay")
                        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS, restarts)
                        .set(RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_DELAY, Duration.ZERO))
                .setParallelism(2);
    }
}
