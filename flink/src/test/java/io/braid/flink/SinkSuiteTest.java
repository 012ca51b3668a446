package io.braid.flink;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.client.Consumer;
import io.braid.client.Start;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.connector.testframe.environment.MiniClusterTestEnvironment;
import org.apache.flink.connector.testframe.external.ExternalContextFactory;
import org.apache.flink.connector.testframe.external.ExternalSystemDataReader;
import org.apache.flink.connector.testframe.external.sink.DataStreamSinkV2ExternalContext;
import org.apache.flink.connector.testframe.external.sink.TestingSinkSettings;
import org.apache.flink.connector.testframe.junit.annotations.TestContext;
import org.apache.flink.connector.testframe.junit.annotations.TestEnv;
import org.apache.flink.connector.testframe.junit.annotations.TestSemantics;
import org.apache.flink.connector.testframe.testsuites.SinkTestSuiteBase;
import org.apache.flink.core.execution.CheckpointingMode;
import org.junit.jupiter.api.Tag;

/** Flink's own tests of a sink. */
@Tag("slow")
class SinkSuiteTest extends SinkTestSuiteBase<String> {
    @TestEnv
    final MiniClusterTestEnvironment flink = new MiniClusterTestEnvironment();

    @TestSemantics
    final CheckpointingMode[] semantics = {CheckpointingMode.EXACTLY_ONCE, CheckpointingMode.AT_LEAST_ONCE};

    @TestContext
    final ExternalContextFactory<Context> contexts = testName -> new Context();

    static final class Context extends SuiteContext implements DataStreamSinkV2ExternalContext<String> {
        private final SinkOutput output = new SinkOutput();
        private final List<Consumer> consumers = new ArrayList<>();

        @Override
        public Sink<String> createSink(TestingSinkSettings settings) {
            boolean exact = settings.getCheckpointingMode().name().equals("EXACTLY_ONCE");
            return output.sink(exact ? DeliveryGuarantee.EXACTLY_ONCE : DeliveryGuarantee.AT_LEAST_ONCE)
                    .build();
        }

        @Override
        public ExternalSystemDataReader<String> createSinkDataReader(TestingSinkSettings settings) {
            Consumer consumer = SharedCluster.braid()
                    .consumer()
                    .streams(output.name)
                    .from(Start.earliest())
                    .build();
            consumers.add(consumer);
            return new ExternalSystemDataReader<>() {
                @Override
                public List<String> poll(Duration timeout) {
                    return consumer.poll(timeout).stream()
                            .map(record -> new String(record.value(), UTF_8))
                            .toList();
                }

                @Override
                public void close() {
                    consumer.close();
                }
            };
        }

        @Override
        public List<String> generateTestData(TestingSinkSettings settings, long seed) {
            Random random = new Random(seed);
            return new ArrayList<>(random.longs(100 + random.nextInt(100))
                    .mapToObj(Long::toHexString)
                    .toList());
        }

        @Override
        public void close() {
            consumers.forEach(Consumer::close);
        }
    }
}
