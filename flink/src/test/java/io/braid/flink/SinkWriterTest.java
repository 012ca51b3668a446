package io.braid.flink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.flink.connector.base.DeliveryGuarantee.AT_LEAST_ONCE;
import static org.apache.flink.connector.base.DeliveryGuarantee.EXACTLY_ONCE;
import static org.apache.flink.connector.base.DeliveryGuarantee.NONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.Compression;
import io.braid.client.OutgoingRecord;
import io.braid.client.StreamConfig;
import io.braid.flink.SinkSubtask.Snapshot;
import java.io.IOException;
import java.time.Duration;
import org.apache.flink.api.common.JobID;
import org.apache.flink.api.common.serialization.SimpleStringSchema;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SinkWriterTest {
    private static final Duration LONG_LINGER = Duration.ofMinutes(1);

    private final SinkOutput output = new SinkOutput();

    @Test
    void anAtLeastOnceCheckpointWaitsForItsRecords() throws Exception {
        try (SinkSubtask subtask = start(output.sink(AT_LEAST_ONCE).setLinger(LONG_LINGER))) {
            assertThat(subtask.write("a", "bc").checkpoint(1).tokens()).isEmpty();

            assertThat(output.committed()).containsExactlyInAnyOrder("a", "bc");
            assertThat(subtask.metricGroup().getNumRecordsSendCounter().getCount())
                    .isEqualTo(2);
            assertThat(subtask.metricGroup().getNumBytesSendCounter().getCount())
                    .isEqualTo(3);
        }
    }

    @Test
    void withoutAGuaranteeACheckpointDoesNotWait() throws Exception {
        try (SinkSubtask subtask = start(output.sink(NONE).setLinger(LONG_LINGER))) {
            subtask.write("a").checkpoint(1);

            assertThat(output.committed()).isEmpty();
        }
        assertThat(output.committed()).containsExactly("a");
    }

    @ParameterizedTest
    @EnumSource
    void aRecordThatIsNotStoredFailsEvenAnIdleTask(DeliveryGuarantee guarantee) throws Exception {
        SharedCluster.braid().admin().sealStream(output.name);
        try (SinkSubtask subtask = start(output.sink(guarantee))) {
            subtask.write("a");

            assertThatThrownBy(subtask.getMailboxExecutor()::yield).rootCause().hasMessageContaining("sealed");
            assertThatThrownBy(() -> subtask.checkpoint(1)).hasMessageContaining("sealed");
            assertThat(subtask.metricGroup().getNumRecordsSendErrorsCounter().getCount())
                    .isOne();
        }
    }

    @Test
    void eachElementChoosesItsStreamAndKey() throws Exception {
        String stem = output.name + ".";
        BraidSinkBuilder<String> builder = output.sink(EXACTLY_ONCE)
                .setCompression(Compression.ZSTD)
                .setCreateMissingStreams(StreamConfig.defaults().withStreamlets(3))
                .setRecordSerializer(BraidSerializationSchema.<String>builder()
                        .setStreamSelector(element -> stem + element.charAt(0))
                        .setKeySerializationSchema(element -> element.length() == 1
                                ? null
                                : element.substring(1).getBytes(UTF_8))
                        .setValueSerializationSchema(new SimpleStringSchema())
                        .build());
        try (SinkSubtask subtask = start(builder)) {
            subtask.commit(subtask.write("a1", "b").checkpoint(1).tokens());

            assertThatIllegalArgumentException().isThrownBy(() -> subtask.write("?"));
            assertThat(subtask.metricGroup().getNumRecordsSendErrorsCounter().getCount())
                    .isOne();
        }

        assertThat(Streams.read(stem + "a"))
                .singleElement()
                .satisfies(record -> assertThat(record.key()).asString(UTF_8).isEqualTo("1"));
        assertThat(Streams.read(stem + "b"))
                .singleElement()
                .satisfies(record -> assertThat(record.key()).isNull());
        assertThat(SharedCluster.braid()
                        .admin()
                        .describeStream(stem + "a")
                        .config()
                        .streamlets())
                .isEqualTo(3);
    }

    @Test
    void aRecordHasItsElementsTimestampUnlessThatIsNegative() {
        BraidSerializationSchema<String> schema = BraidSerializationSchema.<String>builder()
                .setStream("any")
                .setValueSerializationSchema(element -> null)
                .build();

        OutgoingRecord record = schema.serialize("a", 17L);

        assertThat(record.timestamp()).hasValue(17);
        assertThat(record.value()).isNull();
        assertThat(schema.serialize("a", -1L).timestamp()).isEmpty();
    }

    @Test
    void wrongSettingsAreRefusedBeforeTheJobIsSubmitted() {
        assertRefused(() -> BraidSink.builder().build(), "setServers");
        assertRefused(() -> BraidSink.builder().setServers("127.0.0.1:7400").build(), "setRecordSerializer");
        assertRefused(() -> output.sink(NONE).setDeliveryGuarantee(EXACTLY_ONCE).build(), "needs a transactional id");
        assertRefused(() -> output.sink(NONE).setTransactionalIdPrefix("p").build(), "Only an exactly-once");
        assertRefused(() -> output.sink(NONE).setTransactionalIdPrefix(""), "from 1 to 240");
        assertRefused(() -> output.sink(NONE).setTransactionalIdPrefix("a\n"), "control characters");
        assertRefused(() -> output.sink(NONE).setTransactionTimeout(Duration.ofDays(2)), "transaction time-out");
        assertRefused(
                () -> output.sink(NONE)
                        .setLinger(LONG_LINGER)
                        .setDeliveryTimeout(LONG_LINGER)
                        .build(),
                "linger");
        assertRefused(() -> BraidSerializationSchema.builder().build(), "setStream");
        assertRefused(() -> BraidSerializationSchema.builder().setStream("a").build(), "setValue");
        assertRefused(() -> BraidSerializationSchema.builder().setStream("a").setStream("b"), "already");
    }

    private static void assertRefused(Runnable call, String message) {
        assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(message);
    }

    private static SinkSubtask start(BraidSinkBuilder<String> builder) throws IOException, ClassNotFoundException {
        return new SinkSubtask(InstantiationUtil.clone(builder.build()), new JobID(), 0, 1, Snapshot.NONE);
    }
}
