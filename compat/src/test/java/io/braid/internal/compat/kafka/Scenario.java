package io.braid.internal.compat.kafka;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListConsumerGroupOffsetsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.FindCoordinatorRequest;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.AfterEach;

/** What the tests that run against both Kafka and Braid share: fresh names, and clients that are closed afterwards. */
abstract class Scenario {
    static final Duration PATIENCE = Duration.ofSeconds(90);

    private static final Set<Errors> PASSING = Set.of(
            Errors.NOT_LEADER_OR_FOLLOWER,
            Errors.NOT_COORDINATOR,
            Errors.COORDINATOR_NOT_AVAILABLE,
            Errors.COORDINATOR_LOAD_IN_PROGRESS,
            Errors.CONCURRENT_TRANSACTIONS,
            Errors.OFFSET_NOT_AVAILABLE);

    final Servers servers = servers();
    final String topic = "t-" + UUID.randomUUID();
    final String group = "g-" + topic;
    final TopicPartition first = new TopicPartition(topic, 0);

    private final ArrayDeque<AutoCloseable> open = new ArrayDeque<>();

    final Admin admin = closedLater(Admin.create(settings()));

    Servers servers() {
        return Servers.underTest();
    }

    @AfterEach
    void closeClients() throws Exception {
        for (AutoCloseable client : open) {
            if (client instanceof KafkaConsumer<?, ?> consumer) {
                consumer.close(CloseOptions.timeout(Duration.ZERO));
            } else {
                client.close();
            }
        }
    }

    final <T extends AutoCloseable> T closedLater(T client) {
        open.push(client);
        return client;
    }

    /** Each of {@code pairs} is a {@code KEY=VALUE}. */
    final Map<String, Object> settings(String... pairs) {
        Map<String, Object> settings = new HashMap<>(Map.of("bootstrap.servers", servers.bootstrap()));
        settings.putAll(mapOf(pairs));
        return settings;
    }

    static Map<String, String> mapOf(String... pairs) {
        return Stream.of(pairs)
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    final KafkaProducer<String, String> producer(String... pairs) {
        return closedLater(new KafkaProducer<>(settings(pairs), new StringSerializer(), new StringSerializer()));
    }

    final KafkaConsumer<String, String> consumer(String... pairs) {
        Map<String, Object> settings =
                settings("auto.offset.reset=earliest", "enable.auto.commit=false", "fetch.max.wait.ms=50");
        settings.putAll(mapOf(pairs));
        return closedLater(new KafkaConsumer<>(settings, new StringDeserializer(), new StringDeserializer()));
    }

    final void create(int partitions, String... configs) throws Exception {
        create(topic, partitions, configs);
    }

    /** Returns once every broker knows the topic, and its leaders answer. */
    final void create(String name, int partitions, String... configs) throws Exception {
        NewTopic wanted = new NewTopic(name, partitions, Servers.BROKERS).configs(mapOf(configs));
        Uuid id = admin.createTopics(List.of(wanted)).topicId(name).get();
        for (Node broker : admin.describeCluster().nodes().get()) {
            try (Line line = new Line(broker.host(), broker.port())) {
                eventually().until(() -> metadata(line, name).topicId().equals(id));
            }
        }
        admin.listOffsets(IntStream.range(0, partitions)
                        .boxed()
                        .collect(Collectors.toMap(
                                index -> new TopicPartition(name, index), index -> OffsetSpec.latest())))
                .all()
                .get();
    }

    static MetadataResponseData.MetadataResponseTopic metadata(Line line, String name) throws IOException {
        return line.<MetadataResponseData>ask(new MetadataRequestData()
                        .setAllowAutoTopicCreation(false)
                        .setTopics(List.of(new MetadataRequestData.MetadataRequestTopic().setName(name))))
                .topics()
                .find(name);
    }

    final TopicDescription describe() throws Exception {
        return admin.describeTopics(List.of(topic)).allTopicNames().get().get(topic);
    }

    final Line lineTo(Node broker) throws IOException {
        return closedLater(new Line(broker.host(), broker.port()));
    }

    final Line anyLine() throws Exception {
        return lineTo(admin.describeCluster().nodes().get().iterator().next());
    }

    /** To the leader of the topic's first partition. */
    final Line leaderLine() throws Exception {
        return lineTo(describe().partitions().get(0).leader());
    }

    final Line otherLine(Node broker) throws Exception {
        return lineTo(admin.describeCluster().nodes().get().stream()
                .filter(other -> other.id() != broker.id())
                .findFirst()
                .orElseThrow());
    }

    final Node coordinator(FindCoordinatorRequest.CoordinatorType type, String key) throws Exception {
        Line line = anyLine();
        FindCoordinatorResponseData found = settled(
                () -> line.ask(
                        new FindCoordinatorRequestData().setKeyType(type.id()).setKey(key), 3),
                FindCoordinatorResponseData::errorCode);
        return new Node(found.nodeId(), found.host(), found.port());
    }

    /** To the consumer group's coordinator, once that answers. */
    final Line groupLine() throws Exception {
        admin.listConsumerGroupOffsets(group).all().get();
        return lineTo(coordinator(FindCoordinatorRequest.CoordinatorType.GROUP, group));
    }

    final long offset(OffsetSpec which) throws Exception {
        return admin.listOffsets(Map.of(first, which)).all().get().get(first).offset();
    }

    final Map<TopicPartition, OffsetAndMetadata> committed() throws Exception {
        return admin.listConsumerGroupOffsets(group, new ListConsumerGroupOffsetsOptions().requireStable(true))
                .partitionsToOffsetAndMetadata()
                .get();
    }

    final void write(String... values) {
        try (KafkaProducer<String, String> producer = producer()) {
            Stream.of(values).forEach(value -> producer.send(new ProducerRecord<>(topic, 0, "key", value)));
        }
    }

    /** The first partition, up to where it ends now for such a consumer. */
    final List<ConsumerRecord<String, String>> readAll(String... pairs) {
        KafkaConsumer<String, String> consumer = consumer(pairs);
        consumer.assign(List.of(first));
        long end = consumer.endOffsets(List.of(first)).get(first);
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        eventually().until(() -> {
            consumer.poll(Duration.ofMillis(20)).forEach(records::add);
            return consumer.position(first) >= end;
        });
        return records;
    }

    static List<ConsumerRecord<String, String>> poll(KafkaConsumer<String, String> consumer, int count) {
        List<ConsumerRecord<String, String>> records = new ArrayList<>();
        eventually().until(() -> {
            consumer.poll(Duration.ofMillis(20)).forEach(records::add);
            return records.size() >= count;
        });
        return records;
    }

    static List<String> values(List<ConsumerRecord<String, String>> records) {
        return records.stream().map(ConsumerRecord::value).toList();
    }

    static ConditionFactory eventually() {
        return await().atMost(PATIENCE)
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20));
    }

    /** Asks until the error is none that a client would pass over by asking again. */
    static <R> R settled(Callable<R> ask, Function<R, Short> error) {
        return eventually().until(ask, response -> !PASSING.contains(Errors.forCode(error.apply(response))));
    }

    static Errors errorOf(Future<?> outcome) throws InterruptedException {
        try {
            outcome.get();
            return Errors.NONE;
        } catch (ExecutionException e) {
            return Errors.forException(e.getCause());
        }
    }
}
