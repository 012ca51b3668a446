package io.braid.flink;

import static org.apache.flink.runtime.testutils.CommonTestUtils.waitUntilCondition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.core.execution.JobClient;
import org.apache.flink.core.execution.SavepointFormatType;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@ExtendWith(Flink.Resolver.class)
class SinkJobTest {
    private static final AtomicBoolean FAILURE_DUE = new AtomicBoolean();

    private final SinkOutput output = new SinkOutput();

    @ParameterizedTest
    @CsvSource({"BATCH, false", "STREAMING, false", "STREAMING, true"})
    void aBoundedJobThatFailsOnceCommitsEachRecordOnce(RuntimeExecutionMode mode, boolean checkpoints, Flink flink)
            throws Exception {
        StreamExecutionEnvironment environment = flink.environment(2, Flink.restarting(1));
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
    void aMissingStreamFailsTheJob(Flink flink) {
        SharedCluster.braid().admin().deleteStream(output.name);
        StreamExecutionEnvironment environment = flink.environment(2, new Configuration());
        environment.fromData("a").sinkTo(output.sink(DeliveryGuarantee.NONE).build());

        assertThatThrownBy(environment::execute).rootCause().hasMessageContaining(output.name);
    }

    @Test
    void aCommitThatCannotBeCompletedFailsTheJob(Flink flink, @TempDir Path folder) throws Exception {
        String input = Streams.create(1);
        Streams.send(input, Streams.record("a"));
        JobClient job = copy(input, flink.environment(1, new Configuration())).executeAsync();
        waitUntilCondition(() -> !output.undecided().isEmpty());
        // A savepoint that does not stop the job commits nothing.
        String savepoint = job.triggerSavepoint(folder.toUri().toString(), SavepointFormatType.CANONICAL)
                .get();
        job.cancel().get();
        assertThat(SharedCluster.braid().admin().abortTransactions(output.name + "/"))
                .isOne();

        Configuration restore = new Configuration().set(StateRecoveryOptions.SAVEPOINT_PATH, savepoint);

        assertThatThrownBy(copy(input, flink.environment(1, restore))::execute)
                .hasStackTraceContaining("its records are missing");
        assertThat(output.committed()).isEmpty();
    }

    private StreamExecutionEnvironment copy(String input, StreamExecutionEnvironment environment) {
        BraidSource<String> source = BraidSource.<String>builder()
                .setServers(SharedCluster.servers())
                .setStreams(input)
                .setValueOnlyDeserializer(new SimpleStringSchema())
                .build();
        environment
                .fromSource(source, WatermarkStrategy.noWatermarks(), "input")
                .sinkTo(output.sink(DeliveryGuarantee.EXACTLY_ONCE).build());
        return environment;
    }
}
