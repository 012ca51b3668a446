package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.braid.internal.protocol.entry.Batch;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.ProducerState;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.xerial.snappy.Snappy;

@Tag("conformance")
class ProduceTest extends Scenario {
    @ParameterizedTest
    @CsvSource({"none, all", "gzip, 1", "snappy, 0", "lz4, all", "zstd, all"})
    void recordsComeBackAsTheyWereSent(String codec, String acks) throws Exception {
        create(1);
        RecordHeaders headers = new RecordHeaders();
        headers.add("h", new byte[] {1}).add("h", null);
        try (KafkaProducer<String, String> producer = producer("compression.type=" + codec, "acks=" + acks)) {
            producer.send(new ProducerRecord<>(topic, 0, 5000L, "k", "x".repeat(100_000), headers));
            producer.send(new ProducerRecord<>(topic, 0, 4000L, null, ""));
            producer.send(new ProducerRecord<>(topic, 0, 6000L, "", (String) null));
        }
        eventually().until(() -> offset(OffsetSpec.latest()) == 3);

        List<ConsumerRecord<String, String>> records = readAll();

        assertThat(records).extracting(ConsumerRecord::key).containsExactly("k", null, "");
        assertThat(values(records)).containsExactly("x".repeat(100_000), "", null);
        assertThat(records).extracting(ConsumerRecord::timestamp).containsExactly(5000L, 4000L, 6000L);
        assertThat(records.get(0).headers()).isEqualTo(headers);
    }

    @Test
    void eachOfTheLastFiveBatchesGetsItsFirstOffsetAgain() throws Exception {
        create(1);
        Line line = leaderLine();
        long id = newProducerId(line);
        for (int i = 0; i < 6; i++) {
            assertThat(send(line, Requests.idempotent(id, 0, 2 * i, "a", "b"))).isEqualTo(3 * i);
            send(line, Requests.plain("between"));
        }

        for (int i = 1; i < 6; i++) {
            assertThat(send(line, Requests.idempotent(id, 0, 2 * i, "a", "b"))).isEqualTo(3 * i);
        }
        assertThat(send(line, Requests.idempotent(id, 0, 0, "a", "b"))).isEqualTo(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER);
        assertThat(send(line, Requests.idempotent(id, 0, 10, "a"))).isEqualTo(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER);
        assertThat(send(line, Requests.idempotent(id, 0, 13, "gap"))).isEqualTo(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER);
        assertThat(offset(OffsetSpec.latest())).isEqualTo(18);
    }

    @Test
    void batchesThatMeetAPartitionAsItOpensAreStoredInOrder() throws Exception {
        KafkaProducer<String, String> producer = producer("batch.size=1", "retry.backoff.ms=1");
        List<String> values = IntStream.range(0, 100).mapToObj(String::valueOf).toList();
        admin.createTopics(List.of(new NewTopic(topic, 1, Servers.BROKERS)));

        values.forEach(value -> producer.send(new ProducerRecord<>(topic, value)));
        producer.flush();

        assertThat(values(readAll())).isEqualTo(values);
    }

    @Test
    void aNewEpochStartsAtZeroAndEndsTheOneBefore() throws Exception {
        create(1);
        Line line = leaderLine();
        long id = newProducerId(line);
        send(line, Requests.idempotent(id, 0, 0, "a"));

        assertThat(send(line, Requests.idempotent(id, 1, 1, "b"))).isEqualTo(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER);
        assertThat(send(line, Requests.idempotent(id, 1, 0, "b"))).isEqualTo(1);
        assertThat(send(line, Requests.idempotent(id, 0, 1, "c"))).isEqualTo(Errors.INVALID_PRODUCER_EPOCH);
        assertThat(admin.describeProducers(List.of(first))
                        .all()
                        .get()
                        .get(first)
                        .activeProducers())
                .extracting(ProducerState::producerId, ProducerState::producerEpoch, ProducerState::lastSequence)
                .containsExactly(tuple(id, 1, 0));
    }

    @Test
    void aBatchsHighestTimestampIsWorkedOutWhereItIsUnset() throws Exception {
        create(1);
        Line line = leaderLine();

        send(line, Requests.changed(Requests.plain("a"), batch -> batch.putLong(Batch.MAX_TIMESTAMP, -1)));

        assertThat(offset(OffsetSpec.forTimestamp(1000))).isZero();
        RecordBatch stored = fetchFirstBatch(line);
        stored.ensureValid();
        assertThat(stored.maxTimestamp()).isEqualTo(1000);
    }

    @Test
    void aRecordMayHaveNoTimestamp() throws Exception {
        create(1);

        send(
                leaderLine(),
                Requests.changed(
                        Requests.plain("a"),
                        batch -> batch.putLong(Batch.BASE_TIMESTAMP, -1).putLong(Batch.MAX_TIMESTAMP, -1)));

        assertThat(readAll()).extracting(ConsumerRecord::timestamp).containsExactly(-1L);
    }

    @Test
    void rawSnappyIsTakenAndKeptAsItWasSent() throws Exception {
        create(1);
        Line line = leaderLine();
        MemoryRecords plain = Requests.plain("a".repeat(500), "b");
        byte[] records = new byte[plain.sizeInBytes() - Batch.HEADER_BYTES];
        plain.buffer().get(Batch.HEADER_BYTES, records);
        byte[] raw = Snappy.compress(records);
        MemoryRecords sent = Requests.changed(
                plain,
                batch -> batch.putShort(Batch.ATTRIBUTES, (short) 2)
                        .put(Batch.HEADER_BYTES, raw)
                        .limit(Batch.HEADER_BYTES + raw.length));

        assertThat(send(line, sent)).isEqualTo(0);

        assertThat(fetchFirstBatch(line).checksum()).isEqualTo(sent.firstBatch().checksum());
        assertThat(values(readAll())).containsExactly("a".repeat(500), "b");
    }

    @Test
    void everyRefusalHasItsErrorAndNoOffset() throws Exception {
        create(1, "max.message.bytes=1000", "cleanup.policy=compact");
        Line line = leaderLine();
        MemoryRecords damaged = Requests.plain("a");
        damaged.buffer().put(damaged.sizeInBytes() - 2, (byte) 'b');
        MemoryRecords keyless = MemoryRecords.withRecords(Compression.NONE, new SimpleRecord(new byte[1]));
        ProduceRequestData byId = Requests.produce(first, Requests.plain("a"));
        byId.topicData().iterator().next().setTopicId(Uuid.randomUuid());

        assertThat(send(line, damaged)).isEqualTo(Errors.CORRUPT_MESSAGE);
        assertThat(send(line, keyless)).isEqualTo(Errors.INVALID_RECORD);
        assertThat(send(line, Requests.plain("x".repeat(1000)))).isEqualTo(Errors.MESSAGE_TOO_LARGE);
        assertThat(send(line, Requests.changed(Requests.plain("a"), batch -> batch.putInt(Batch.RECORD_COUNT, 2))))
                .isEqualTo(Errors.INVALID_RECORD);
        assertThat(send(
                        line,
                        Requests.changed(Requests.plain("a"), batch -> batch.putShort(Batch.ATTRIBUTES, (short) 0x20))))
                .isEqualTo(Errors.INVALID_RECORD);
        assertThat(send(line, Requests.transactional(1, 0, 0, "a")))
                .isEqualTo(Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED);
        assertThat(send(otherLine(describe().partitions().get(0).leader()), Requests.plain("a")))
                .isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER);
        assertThat(Requests.outcome(
                        line.ask(Requests.produce(first, Requests.plain("a")).setAcks((short) 2), 9)))
                .isEqualTo(Errors.INVALID_REQUIRED_ACKS);
        assertThat(Requests.outcome(line.ask(byId, 13))).isEqualTo(Errors.UNKNOWN_TOPIC_ID);
        for (TopicPartition unknown : List.of(new TopicPartition(topic, 1), new TopicPartition("no-" + topic, 0))) {
            assertThat(Requests.outcome(line.ask(Requests.produce(unknown, Requests.plain("a")), 9)))
                    .isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        }
        assertThat(offset(OffsetSpec.latest())).isZero();
    }

    @Test
    void theLimitIsOnTheBatchAsItWasCompressed() throws Exception {
        create(1, "max.message.bytes=1000");

        producer("compression.type=gzip")
                .send(new ProducerRecord<>(topic, "x".repeat(50_000)))
                .get();

        assertThat(values(readAll())).containsExactly("x".repeat(50_000));
    }

    @Test
    void aTopicCanHaveTheBrokersTimeInPlaceOfTheProducers() throws Exception {
        create(1, "message.timestamp.type=LogAppendTime");
        long before = System.currentTimeMillis();

        RecordMetadata stored =
                producer().send(new ProducerRecord<>(topic, 0, 1L, "k", "v")).get();

        ConsumerRecord<String, String> record = readAll().get(0);
        assertThat(record.timestampType()).isEqualTo(TimestampType.LOG_APPEND_TIME);
        assertThat(record.timestamp()).isEqualTo(stored.timestamp()).isGreaterThanOrEqualTo(before);
        assertThat(offset(OffsetSpec.forTimestamp(before))).isZero();
    }

    @Test
    void aProducerGoesOnCountingInATopicThatIsCreatedAgain() throws Exception {
        create(1);
        long id = newProducerId(leaderLine());
        send(leaderLine(), Requests.idempotent(id, 0, 0, "old"));

        admin.deleteTopics(List.of(topic)).all().get();
        create(1);

        assertThat(send(leaderLine(), Requests.idempotent(id, 0, 1, "new"))).isEqualTo(0);
    }

    @Test
    void aProducerCreatesItsTopic() throws Exception {
        producer().send(new ProducerRecord<>(topic, "v")).get();

        assertThat(values(readAll())).containsExactly("v");
    }

    static long newProducerId(Line line) {
        return settled(
                        () -> line.<InitProducerIdResponseData>ask(
                                new InitProducerIdRequestData().setTransactionalId(null)),
                        InitProducerIdResponseData::errorCode)
                .producerId();
    }

    private Object send(Line line, MemoryRecords batch) throws IOException {
        return Requests.outcome(line.ask(Requests.produce(first, batch), 9));
    }

    private RecordBatch fetchFirstBatch(Line line) throws IOException {
        FetchResponseData response = line.ask(Requests.fetch(topic, Requests.from(0, 0)), 12);
        return ((MemoryRecords) Requests.partitions(response).get(0).records()).firstBatch();
    }
}
