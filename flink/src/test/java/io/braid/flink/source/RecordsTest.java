package io.braid.flink.source;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.OutgoingRecord;
import io.braid.client.Producer;
import io.braid.client.StreamRecord;
import io.braid.flink.BraidDeserializationSchema;
import java.io.IOException;
import java.util.concurrent.CountDownLatch;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.metrics.Counter;
import org.apache.flink.util.Collector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(Rig.Resolver.class)
class RecordsTest {
    @Test
    void aDeserializerSeesTheWholeRecordAndEmitsAnyNumberOfElements(Rig rig) {
        String stream = rig.create("a", 1);
        try (Producer producer = rig.braid.producer().build()) {
            producer.send(stream, OutgoingRecord.of(null));
            producer.send(
                    stream,
                    OutgoingRecord.of("x y".getBytes(UTF_8))
                            .withKey("key".getBytes(UTF_8))
                            .withHeader("header", null)
                            .withTimestamp(7));
        }

        Job job = rig.start(rig.source().setStreams(stream).setDeserializer(new Words()), 1);

        job.awaitValues("x of key with header at 1", "y of key with header at 1");
        assertThat(job.elements()).extracting(Job.Element::timestamp).containsOnly(7L);
        assertThat(job.metric("deserializer.words")).isEqualTo(2);
        assertThat(job.metric("numRecordsIn")).isEqualTo(2);
        assertThat(job.metric("numBytesIn")).isEqualTo(6);
        assertThat(job.metric("currentEmitEventTimeLag")).isPositive();
    }

    @Test
    void aRecordThatCannotBeDeserializedFailsTheJobByItsPosition(Rig rig) {
        String stream = rig.create("a", 1);
        rig.write(stream, 0, "without a key");

        Job job = rig.start(rig.source().setStreams(stream).setDeserializer(new Words()), 1);

        assertThat(job.awaitFailure()).contains("Cannot deserialize the record at " + stream + "/0/0@0", "no key");
        assertThat(job.metric("numRecordsInErrors")).isEqualTo(1);
    }

    @Test
    void aFailureFurtherDownIsNotBlamedOnTheRecord(Rig rig) {
        String stream = rig.create("a", 1);
        rig.write(stream, 0, "not a number");

        Job job = rig.start(
                rig.read(rig.source().setStreams(stream), 1, new Configuration(), WatermarkStrategy.noWatermarks())
                        .filter(value -> Integer.parseInt(value) > 0));

        assertThat(job.awaitFailure()).contains("NumberFormatException").doesNotContain("Cannot deserialize");
        assertThat(job.metric("numRecordsInErrors")).isZero();
    }

    @Test
    void pendingRecordsAreThoseThatAHeldBackSourceHasNotEmitted(Rig rig) {
        String stream = rig.create("a", 2);
        rig.write(stream, 0, Rig.numbered("a", 6));
        rig.write(stream, 1, Rig.numbered("b", 4));
        Job job = rig.start(
                rig.read(rig.source().setStreams(stream), 1, new Configuration(), WatermarkStrategy.noWatermarks())
                        .map(Gate::pass));

        job.awaitMetric("pendingRecords", 9);
        Gate.OPEN.countDown();

        job.awaitMetric("pendingRecords", 0);
        assertThat(job.metric("enumerator.unassignedSplits")).isZero();
    }

    private static final class Gate {
        static final CountDownLatch OPEN = new CountDownLatch(1);

        static String pass(String value) throws InterruptedException {
            OPEN.await();
            return value;
        }
    }

    private static final class Words implements BraidDeserializationSchema<String> {
        private transient Counter words;

        @Override
        public void open(DeserializationSchema.InitializationContext context) {
            words = context.getMetricGroup().counter("words");
        }

        @Override
        public void deserialize(StreamRecord record, Collector<String> out) throws IOException {
            if (record.value() == null) {
                return;
            }
            if (record.key() == null) {
                throw new IOException("It has no key.");
            }
            for (String word : new String(record.value(), UTF_8).split(" ")) {
                words.inc();
                out.collect(word + " of " + new String(record.key(), UTF_8) + " with "
                        + record.headers().get(0).name() + " at " + record.offset());
            }
        }

        @Override
        public TypeInformation<String> getProducedType() {
            return Types.STRING;
        }
    }
}
