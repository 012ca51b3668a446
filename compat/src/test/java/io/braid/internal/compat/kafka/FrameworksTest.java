package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.StreamConfig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class FrameworksTest extends OnBraid {
    private static final int KEYS = 10;

    @TempDir
    Path folder;

    @Test
    void kafkaStreamsCountsEachRecordOnceThoughItIsKilledAndLosesItsState() throws Exception {
        create(2);
        create(topic + "-out", 2);
        KafkaProducer<String, String> producer = producer();
        KafkaConsumer<String, String> reader = readerOf(topic + "-out");
        List<ConsumerRecord<String, String>> counts = new ArrayList<>();
        AtomicInteger sent = new AtomicInteger();

        try (Program killed =
                Program.compiled("kafka", "Counting", servers.bootstrap(), topic, folder.resolve("lost"))) {
            eventually().until(() -> {
                IntStream.range(0, KEYS)
                        .forEach(key ->
                                producer.send(new ProducerRecord<>(topic, "" + sent.incrementAndGet(), "" + key)));
                reader.poll(Duration.ZERO).forEach(counts::add);
                return counts.size() > sent.get() / 2;
            });
        }
        producer.flush();
        closedLater(Program.compiled("kafka", "Counting", servers.bootstrap(), topic, folder.resolve("new")));
        counts.addAll(poll(reader, sent.get() - counts.size()));

        List<String> rising = IntStream.rangeClosed(1, sent.get() / KEYS)
                .mapToObj(String::valueOf)
                .toList();
        assertThat(counts.stream()
                        .collect(Collectors.groupingBy(ConsumerRecord::key))
                        .values())
                .hasSize(KEYS)
                .allSatisfy(ofKey -> assertThat(values(ofKey)).isEqualTo(rising));
    }

    @ParameterizedTest
    @ValueSource(strings = {"INCREMENTING", "POOLING"})
    void flinksOwnConnectorCopiesEachRecordOnceThoughTheJobFails(String transactionNaming) throws Exception {
        create(2);
        create(topic + "-out", 2);
        List<String> values =
                IntStream.range(0, 20_000).mapToObj(String::valueOf).toList();
        try (KafkaProducer<String, String> producer = producer()) {
            values.forEach(value -> producer.send(new ProducerRecord<>(topic, value, value)));
        }

        assertThat(Program.compiled("flink", "FlinkCopy", servers.bootstrap(), topic, transactionNaming)
                        .output())
                .contains("failures 2");

        KafkaConsumer<String, String> reader = readerOf(topic + "-out");
        assertThat(values(poll(reader, values.size())).stream().sorted())
                .isEqualTo(values.stream().sorted().toList());
        assertThat(reader.poll(Duration.ofMillis(200))).isEmpty();
    }

    @Test
    void mirrorMakerBringsATopicItsConfigsAndAConsumerGroupFromKafka() throws Exception {
        Map<String, Object> kafka =
                Map.of("bootstrap.servers", RealKafka.shared().bootstrap());
        Admin source = closedLater(Admin.create(kafka));
        source.createTopics(List.of(new NewTopic(topic, 2, (short) 1).configs(mapOf("retention.ms=9000000"))))
                .all()
                .get();
        try (KafkaProducer<String, String> producer =
                new KafkaProducer<>(kafka, new StringSerializer(), new StringSerializer())) {
            IntStream.range(0, 100).forEach(i -> producer.send(new ProducerRecord<>(topic, 0, "k", "v" + i)));
        }
        source.alterConsumerGroupOffsets(group, Map.of(first, new OffsetAndMetadata(100)))
                .all()
                .get();
        Path settings = Files.writeString(
                folder.resolve("mm2.properties"),
                """
                clusters = kafka, braid
                kafka.bootstrap.servers = %s
                braid.bootstrap.servers = %s
                kafka->braid.enabled = true
                topics = %s
                replication.policy.class = org.apache.kafka.connect.mirror.IdentityReplicationPolicy
                sync.group.offsets.enabled = true
                sync.group.offsets.interval.seconds = 1
                emit.checkpoints.interval.seconds = 1
                refresh.groups.interval.seconds = 1
                offset.lag.max = 0
                offset.flush.interval.ms = 1000
                """.formatted(kafka.get("bootstrap.servers"), servers.bootstrap(), topic)
                        + Stream.of(
                                        "",
                                        "checkpoints.topic.",
                                        "heartbeats.topic.",
                                        "offset-syncs.topic.",
                                        "offset.storage.",
                                        "status.storage.",
                                        "config.storage.")
                                .map(prefix -> prefix + "replication.factor = 2\n")
                                .collect(Collectors.joining()));

        closedLater(Program.of(
                "mirror-maker", "org.apache.kafka.connect.mirror.MirrorMaker", settings, "--clusters", "braid"));

        eventually()
                .until(() ->
                        committed().containsKey(first) && committed().get(first).offset() == 100);
        assertThat(values(readAll())).hasSize(100).startsWith("v0").endsWith("v99");
        StreamConfig config = braid().admin().describeStream(topic).config();
        assertThat(config.streamlets()).isEqualTo(2);
        assertThat(config.retention()).contains(Duration.ofMillis(9_000_000));
    }
}
