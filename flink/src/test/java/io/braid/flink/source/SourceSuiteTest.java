package io.braid.flink.source;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.braid.client.Braid;
import io.braid.client.Producer;
import io.braid.flink.BraidOffsets;
import io.braid.flink.BraidSource;
import io.braid.flink.BraidSourceBuilder;
import io.braid.flink.SharedCluster;
import io.braid.flink.SuiteContext;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.connector.testframe.environment.MiniClusterTestEnvironment;
import org.apache.flink.connector.testframe.external.ExternalContextFactory;
import org.apache.flink.connector.testframe.external.ExternalSystemSplitDataWriter;
import org.apache.flink.connector.testframe.external.source.DataStreamSourceExternalContext;
import org.apache.flink.connector.testframe.external.source.TestingSourceSettings;
import org.apache.flink.connector.testframe.junit.annotations.TestContext;
import org.apache.flink.connector.testframe.junit.annotations.TestEnv;
import org.apache.flink.connector.testframe.junit.annotations.TestSemantics;
import org.apache.flink.connector.testframe.testsuites.SourceTestSuiteBase;
import org.apache.flink.core.execution.CheckpointingMode;
import org.junit.jupiter.api.Tag;

/** Flink's own tests of a source. Each split is a stream. */
@Tag("slow")
class SourceSuiteTest extends SourceTestSuiteBase<String> {
    @TestEnv
    final MiniClusterTestEnvironment flink = new MiniClusterTestEnvironment();

    @TestSemantics
    final CheckpointingMode[] semantics = {CheckpointingMode.EXACTLY_ONCE};

    @TestContext
    final ExternalContextFactory<Context> contexts = test -> new Context();

    static final class Context extends SuiteContext implements DataStreamSourceExternalContext<String> {
        private final String prefix = SharedCluster.uniqueName("suite") + "-";
        private final Braid braid = SharedCluster.braid();
        private int count;

        @Override
        public Source<String, ?, ?> createSource(TestingSourceSettings settings) {
            BraidSourceBuilder<String> source = BraidSource.<String>builder()
                    .setServers(SharedCluster.servers())
                    .setStreamPattern(Pattern.compile(prefix + ".*"))
                    .setValueOnlyDeserializer(new SimpleStringSchema());
            if (settings.getBoundedness() == Boundedness.BOUNDED) {
                source.setBounded(BraidOffsets.latest());
            }
            return source.build();
        }

        @Override
        public ExternalSystemSplitDataWriter<String> createSourceSplitDataWriter(TestingSourceSettings settings) {
            String stream = braid.admin().createStream(prefix + count++).name();
            Producer producer = braid.producer().build();
            return new ExternalSystemSplitDataWriter<>() {
                @Override
                public void writeRecords(List<String> records) {
                    records.forEach(record -> producer.send(stream, record.getBytes(UTF_8)));
                    producer.flush();
                }

                @Override
                public void close() {
                    producer.close();
                }
            };
        }

        @Override
        public List<String> generateTestData(TestingSourceSettings settings, int split, long seed) {
            return Rig.numbered(split + "-" + seed + "-", new Random(seed).nextInt(100, 500));
        }

        @Override
        public void close() {}
    }
}
