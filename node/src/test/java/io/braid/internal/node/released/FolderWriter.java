package io.braid.internal.node.released;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.braid.client.Admin;
import io.braid.client.ConsumerGroupMember;
import io.braid.client.Durability;
import io.braid.client.OutgoingRecord;
import io.braid.client.Permission;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.Resource;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.TransactionalProducer;
import io.braid.client.Users;
import io.braid.internal.broker.offsets.GroupChange;
import io.braid.internal.protocol.entry.Entry;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Writes what {@link ReleasedFolderTest} reads. A release with a new format adds a folder, and keeps the old ones. */
final class FolderWriter {
    static final List<String> CODECS = List.of("none", "gzip", "snappy", "lz4", "zstd");
    static final int DENSE_RECORDS = 400;
    static final int SPARSE_EVERY = 150;
    static final int TRIMMED_RECORDS = 100;

    private FolderWriter() {}

    /** Takes the ZIP file to write. */
    public static void main(String[] arguments) throws Exception {
        Path folder = Files.createTempDirectory("braid-").resolve("data");
        Map<String, String> tiny = Map.of(
                "virtual-logs",
                "1",
                "virtual-segment.size",
                "4KiB",
                "checkpoint.interval",
                "8KiB",
                "cleaner.interval",
                "10ms");
        try (FolderNode node = new FolderNode(folder, tiny)) {
            writeHistory(node);
            writeUser(node.admin.users());
            node.admin.createStream("t");
            await().ignoreExceptions().pollInterval(Duration.ofMillis(1)).until(() -> {
                node.admin.commitPositions("kept", List.of(new Position("t", 0, 0, 0)));
                return StoredKinds.in(folder).contains(GroupChange.Kind.SAVED.name());
            });
            fillRaftLog(node.admin);
            awaitKind(folder, "entry " + Entry.POINTER);
        }
        // Its default sizes keep all that follows in the log.
        try (FolderNode node = new FolderNode(
                folder, Map.of("virtual-logs", "1", "checkpoint.interval", "1TiB", "cleaner.interval", "1h"))) {
            writeWithKafkaClients(node);
            writeRichRecords(node);
            writeTransactions(node);
            writeConsumerGroups(node);
        }
        assertThat(StoredKinds.in(folder)).containsAll(StoredKinds.all());
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(Path.of(arguments[0])));
                Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                zip.putNextEntry(new ZipEntry(folder.relativize(file).toString()));
                Files.copy(file, zip);
            }
        }
    }

    static byte[] value(String text) {
        return (text + " ").repeat(30).getBytes(UTF_8);
    }

    /** A sparse lane brings index runs, and a deleted stream rewritten segments. */
    private static void writeHistory(FolderNode node) {
        node.admin.createStreams(List.of("dense", "sparse", "deleted"), StreamConfig.defaults());
        try (Producer producer = node.braid.producer().linger(Duration.ZERO).build()) {
            for (int i = 0; i < DENSE_RECORDS; i++) {
                producer.send("dense", OutgoingRecord.of(value("dense " + i)).withTimestamp(1000 + i))
                        .join();
                producer.send("deleted", new byte[i < DENSE_RECORDS / 2 ? 1000 : 1])
                        .join();
                if (i % SPARSE_EVERY == 0) {
                    producer.send("sparse", value("sparse " + i)).join();
                }
            }
        }
        node.admin.deleteStream("deleted");
        node.admin.trimStream("dense", Start.offset(TRIMMED_RECORDS));
        await().until(() ->
                node.admin.clusterStatus().nodes().get(0).metrics().get("braid.broker.rewritten.bytes") > 0);
    }

    private static void writeUser(Users users) {
        users.create("reader", FolderNode.PASSWORD);
        users.grant("reader", Resource.streams("spa"), Permission.READ);
        users.setReadQuota("reader", OptionalLong.of(1 << 20));
    }

    /** So that the coordinator takes a snapshot. */
    private static void fillRaftLog(Admin admin) {
        List<String> names =
                IntStream.range(0, 500).mapToObj(i -> "x".repeat(240) + i).toList();
        for (int round = 0; round < 17; round++) {
            admin.createStreams(names, StreamConfig.defaults().withDurability(Durability.FSYNC));
            admin.deleteStreams(names);
        }
    }

    private static void awaitKind(Path folder, String kind) {
        await().ignoreExceptions().until(() -> StoredKinds.in(folder).contains(kind));
    }

    private static void writeWithKafkaClients(FolderNode node) throws Exception {
        node.admin.createStream("codecs");
        for (String codec : CODECS) {
            Map<String, Object> settings =
                    node.kafkaSettings(Map.of("compression.type", codec, "transactional.id", "kafka"));
            try (var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer())) {
                producer.initTransactions();
                producer.beginTransaction();
                producer.send(new ProducerRecord<>("codecs", value(codec))).get();
                producer.commitTransaction();
            }
        }
        Map<String, Object> settings = node.kafkaSettings(Map.of("group.id", "kafka", "auto.offset.reset", "earliest"));
        try (var consumer = new KafkaConsumer<>(settings, new ByteArrayDeserializer(), new ByteArrayDeserializer())) {
            consumer.subscribe(List.of("codecs"));
            for (int read = 0; read < CODECS.size(); ) {
                read += consumer.poll(Duration.ofSeconds(1)).count();
            }
        }
        node.admin.commitPositions("forgotten", List.of(new Position("codecs", 0, 0, 1), new Position("t", 0, 0, 0)));
        try (var kafka = org.apache.kafka.clients.admin.Admin.create(node.kafkaSettings(Map.of()))) {
            kafka.deleteConsumerGroupOffsets("forgotten", Set.of(new TopicPartition("codecs", 0)))
                    .all()
                    .get();
        }
    }

    private static void writeRichRecords(FolderNode node) {
        node.admin.createStream(
                "object",
                StreamConfig.defaults().withDurability(Durability.FSYNC).withVirtualLogs(1));
        try (Producer producer = node.braid.producer().build()) {
            OutgoingRecord rich = OutgoingRecord.of(null)
                    .withKeys(List.of(value("first"), value("second")))
                    .withHeader("header", value("header"))
                    .withTimestamp(42)
                    .withVersion(7);
            producer.send("object", rich).join();
        }
        node.admin.sealStream("object");
    }

    private static void writeTransactions(FolderNode node) {
        try (TransactionalProducer producer = node.braid.producer().buildTransactional("native")) {
            for (String outcome : List.of("committed", "aborted", "prepared")) {
                producer.begin();
                producer.send("t", value(outcome)).join();
                producer.includePositions(
                        "pending", List.of(new Position("dense", 0, 0, TRIMMED_RECORDS + outcome.length())));
                switch (outcome) {
                    case "committed" -> producer.commit();
                    case "aborted" -> producer.abort();
                    default -> producer.prepare("a note");
                }
            }
        }
    }

    private static void writeConsumerGroups(FolderNode node) {
        try (ConsumerGroupMember member = node.braid
                .consumer()
                .streams("sparse")
                .from(Start.earliest())
                .consumerGroup("shared")
                .shared()
                .build()) {
            for (int read = 0; read <= DENSE_RECORDS / SPARSE_EVERY; ) {
                read += member.poll(Duration.ofSeconds(1)).size();
            }
            member.commit();
        }
        node.admin.commitPositions("gone", List.of(new Position("t", 0, 0, 0)));
        node.admin.deleteConsumerGroup("gone");
    }
}
