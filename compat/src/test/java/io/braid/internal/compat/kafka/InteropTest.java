package io.braid.internal.compat.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.Braid;
import io.braid.client.Compression;
import io.braid.client.Consumer;
import io.braid.client.ConsumerGroupMember;
import io.braid.client.Durability;
import io.braid.client.Header;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.SendException;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamRecord;
import io.braid.client.TransactionalProducer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InconsistentGroupProtocolException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Braid's own clients beside Kafka's. */
class InteropTest extends OnBraid {
    private final Braid braid = braid();

    @ParameterizedTest
    @ValueSource(strings = {"none", "gzip", "snappy", "lz4", "zstd"})
    void nativeConsumersReadWhatKafkasProducersWrote(String codec) throws Exception {
        create(1);
        RecordHeaders headers = new RecordHeaders();
        headers.add("größe", new byte[] {1}).add("empty", null);
        try (KafkaProducer<String, String> producer =
                producer("compression.type=" + codec, "batch.size=500000", "linger.ms=60000")) {
            producer.send(new ProducerRecord<>(topic, 0, 5000L, "k", "x".repeat(200_000), headers));
            producer.send(new ProducerRecord<>(topic, 0, 4000L, "", (String) null));
            producer.send(new ProducerRecord<>(topic, 0, 0L, null, ""));
        }

        List<StreamRecord> records = readNatively(3);

        assertThat(records).extracting(record -> text(record.key())).containsExactly("k", "", null);
        assertThat(records).extracting(record -> text(record.value())).containsExactly("x".repeat(200_000), null, "");
        assertThat(records).extracting(StreamRecord::timestamp).containsExactly(5000L, 4000L, 0L);
        assertThat(records.get(0).headers())
                .containsExactly(Header.of("größe", new byte[] {1}), Header.of("empty", null));
    }

    @ParameterizedTest
    @EnumSource(Compression.class)
    void kafkasConsumersReadWhatNativeProducersWrote(Compression codec) throws Exception {
        create(1);
        try (Producer producer = braid.producer().compression(codec).build()) {
            producer.send(
                    topic,
                    record("x".repeat(200_000))
                            .withKey(new byte[] {'k'})
                            .withTimestamp(5000)
                            .withHeader("h", null));
            producer.send(topic, OutgoingRecord.of(null).withKey(new byte[0]).withTimestamp(4000));
            producer.send(topic, record("").withTimestamp(0));
        }

        List<ConsumerRecord<String, String>> records = readAll();

        assertThat(records).extracting(ConsumerRecord::key).containsExactly("k", "", null);
        assertThat(values(records)).containsExactly("x".repeat(200_000), null, "");
        assertThat(records).extracting(ConsumerRecord::timestamp).containsExactly(5000L, 4000L, 0L);
        assertThat(records.get(0).headers()).containsExactly(new RecordHeader("h", null));
    }

    @Test
    void bothKindsOfConsumerGoOnFromTheOthersOffsetsButAreNeverMembersTogether() throws Exception {
        create(1);
        write("a", "b", "c");
        KafkaConsumer<String, String> kafkas = consumer("group.id=" + group, "max.poll.records=1", "client.id=kafkas");
        kafkas.subscribe(List.of(topic));
        poll(kafkas, 1);
        kafkas.commitSync();
        assertThat(braid.admin().describeConsumerGroup(group).members())
                .singleElement()
                .asString()
                .contains("kafkas");
        assertThatThrownBy(() ->
                        braid.consumer().streams(topic).consumerGroup(group).build())
                .hasMessageContaining("Kafka consumers");
        assertThatThrownBy(() -> braid.admin().deleteConsumerGroup(group)).hasMessageContaining("has members");
        kafkas.close();

        try (ConsumerGroupMember member =
                braid.consumer().streams(topic).consumerGroup(group).build()) {
            List<String> read = new ArrayList<>();
            eventually().until(() -> {
                member.poll(Duration.ofMillis(20)).forEach(record -> read.add(text(record.value())));
                return read.contains("c");
            });
            assertThat(read).containsExactly("b", "c");
            assertThat(admin.describeConsumerGroups(List.of(group))
                            .all()
                            .get()
                            .get(group)
                            .members())
                    .hasSize(1);
            KafkaConsumer<String, String> refused = consumer("group.id=" + group);
            refused.subscribe(List.of(topic));
            assertThatThrownBy(() -> poll(refused, 1)).isInstanceOf(InconsistentGroupProtocolException.class);
        }
        assertThat(committed()).isEqualTo(Map.of(first, new OffsetAndMetadata(3)));
    }

    @Test
    void eachKindOfConsumerSeesOnlyWhatTheOtherKindOfProducerHasCommitted() throws Exception {
        create(1);
        KafkaProducer<String, String> kafkas = producer("transactional.id=" + topic);
        kafkas.initTransactions();
        kafkas.beginTransaction();
        kafkas.send(new ProducerRecord<>(topic, "fenced")).get();

        try (TransactionalProducer own = braid.producer().buildTransactional(topic)) {
            own.begin();
            own.send(topic, record("kept"));
            own.commit();
            own.begin();
            own.send(topic, record("aborted")).join();
            own.abort();
        }

        assertThatThrownBy(kafkas::commitTransaction).isInstanceOf(ProducerFencedException.class);
        assertThat(values(readAll("isolation.level=read_committed"))).containsExactly("kept");
        assertThat(text(readNatively(1).get(0).value())).isEqualTo("kept");
    }

    @Test
    void aStreamsConfigAndATopicsConfigsAreOne() throws Exception {
        create(
                2,
                "retention.ms=9000",
                "retention.bytes=1000",
                "min.insync.replicas=1",
                "max.message.bytes=500",
                "flush.messages=1");

        assertThat(braid.admin().describeStream(topic).config())
                .isEqualTo(StreamConfig.defaults()
                        .withStreamlets(2)
                        .withReplicas(2)
                        .withMinReplicas(1)
                        .withDurability(Durability.FSYNC)
                        .withMaxRecordBytes(500)
                        .withRetention(Duration.ofSeconds(9))
                        .withRetentionBytes(2000));
        braid.admin().alterStream(topic, config -> config.withRetention(Duration.ofSeconds(7)));
        assertThat(config("retention.ms")).isEqualTo("7000");
        assertThat(errorOf(set("min.insync.replicas", "2"))).isEqualTo(Errors.INVALID_CONFIG);
    }

    @Test
    void aCompactedTopicKeepsItsRecordsUntilItsPolicyAllowsDeleting() throws Exception {
        create(1, "cleanup.policy=compact", "retention.ms=9000");

        assertThat(braid.admin().describeStream(topic).config().retention()).isEmpty();
        assertThatThrownBy(
                        () -> braid.admin().alterStream(topic, config -> config.withRetention(Duration.ofSeconds(1))))
                .hasMessageContaining("cleanup.policy=compact");
        set("cleanup.policy", "compact,delete").get();
        assertThat(braid.admin().describeStream(topic).config().retention()).contains(Duration.ofSeconds(9));
    }

    @Test
    void aNativeProducerLearnsOfAHigherLimitAndGetsTheBrokersTime() throws Exception {
        create(1, "max.message.bytes=100", "message.timestamp.type=LogAppendTime");
        long before = System.currentTimeMillis();
        try (Producer producer = braid.producer().build()) {
            producer.send(topic, record("small").withTimestamp(1)).join();
            set("max.message.bytes", "1000").get();

            eventually()
                    .ignoreExceptionsInstanceOf(SendException.class)
                    .until(() -> producer.send(topic, record("x".repeat(500))) != null);
        } catch (SendException ofARefusedTry) {
            assertThat(ofARefusedTry).hasMessageContaining("limit");
        }

        assertThat(readNatively(1).get(0).timestamp()).isGreaterThanOrEqualTo(before);
    }

    @Test
    void unlikeInKafkaANewProducerMustStartAtZeroInAPartitionThatHasForgottenNone() throws Exception {
        create(1);
        Line line = leaderLine();
        long id = ProduceTest.newProducerId(line);
        List<Object> outcomes = new ArrayList<>();

        for (int sequence : List.of(1, 0, 1)) {
            outcomes.add(
                    Requests.outcome(line.ask(Requests.produce(first, Requests.idempotent(id, 0, sequence, "v")), 9)));
        }

        assertThat(outcomes).containsExactly(Errors.OUT_OF_ORDER_SEQUENCE_NUMBER, 0, 1);
    }

    @Test
    void eachLaneIsAPartitionAndASealedStreamIsReadToItsEndAndTakesNoMore() throws Exception {
        braid.admin()
                .createStream(topic, StreamConfig.defaults().withStreamlets(2).withActiveGroups(3));
        Position stored;
        try (Producer producer = braid.producer().build()) {
            stored = producer.send(topic, record("a").withStreamlet(1)).join();
        }
        braid.admin().sealStream(topic);
        KafkaConsumer<String, String> reader = readerOf(topic);

        assertThat(reader.assignment()).hasSize(6);
        assertThat(poll(reader, 1).get(0).partition()).isEqualTo(2 * stored.lane() + 1);
        assertThat(reader.poll(Duration.ofMillis(200))).isEmpty();
        assertThatThrownBy(() ->
                        producer().send(new ProducerRecord<>(topic, "more")).get())
                .hasMessageContaining("sealed");
    }

    private List<StreamRecord> readNatively(int count) {
        List<StreamRecord> records = new ArrayList<>();
        try (Consumer consumer =
                braid.consumer().streams(topic).from(Start.earliest()).build()) {
            eventually().until(() -> records.addAll(consumer.poll(Duration.ofMillis(20))) && records.size() >= count);
        }
        return records;
    }

    private String config(String name) throws Exception {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return admin.describeConfigs(List.of(resource))
                .all()
                .get()
                .get(resource)
                .get(name)
                .value();
    }

    private Future<Void> set(String name, String value) {
        AlterConfigOp change = new AlterConfigOp(new ConfigEntry(name, value), AlterConfigOp.OpType.SET);
        return admin.incrementalAlterConfigs(
                        Map.of(new ConfigResource(ConfigResource.Type.TOPIC, topic), List.of(change)))
                .all();
    }

    private static OutgoingRecord record(String value) {
        return OutgoingRecord.of(value.getBytes(UTF_8));
    }

    private static String text(byte[] bytes) {
        return bytes == null ? null : new String(bytes, UTF_8);
    }
}
