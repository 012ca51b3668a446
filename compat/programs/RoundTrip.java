import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** The round trip that ClientsTest describes, for Apache's Java client of version 2. */
public final class RoundTrip {
    private final Properties settings = new Properties();
    private final String topic;

    private RoundTrip(String servers, String topic) {
        this.topic = topic;
        settings.put("bootstrap.servers", servers);
    }

    public static void main(String[] arguments) throws Exception {
        new RoundTrip(arguments[0], arguments[1]).run();
    }

    private void run() throws Exception {
        try (AdminClient admin = AdminClient.create(settings)) {
            admin.createTopics(List.of(new NewTopic(topic, 2, (short) 2).configs(Map.of("retention.ms", "3600000"))))
                    .all()
                    .get();
            for (String codec : List.of("none", "gzip", "snappy", "lz4", "zstd")) {
                try (KafkaProducer<String, String> producer = producer("compression.type", codec)) {
                    producer.send(new ProducerRecord<>(topic, 0, codec, codec.repeat(100)))
                            .get();
                }
            }
            transact();
            consume();
            System.out.println("groups "
                    + admin.listConsumerGroups().all().get().stream()
                            .filter(group -> group.groupId().equals(topic))
                            .count());
        }
    }

    private void transact() throws Exception {
        try (KafkaProducer<String, String> producer = producer("transactional.id", topic)) {
            producer.initTransactions();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 1, "aborted", "x")).get();
            producer.abortTransaction();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 1, "committed", "x"));
            producer.sendOffsetsToTransaction(
                    Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(3)), topic + "-other");
            producer.commitTransaction();
            producer.beginTransaction();
            producer.send(new ProducerRecord<>(topic, 1, "aborted", "x")).get();
            producer.abortTransaction();
        }
    }

    private void consume() {
        Properties own = with("group.id", topic);
        own.putAll(Map.of("auto.offset.reset", "earliest", "isolation.level", "read_committed"));
        try (KafkaConsumer<String, String> consumer =
                new KafkaConsumer<>(own, new StringDeserializer(), new StringDeserializer())) {
            consumer.subscribe(List.of(topic));
            List<String> keys = new ArrayList<>();
            while (keys.size() < 6 || consumer.position(new TopicPartition(topic, 1)) < 3) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> keys.add(record.key()));
            }
            consumer.commitSync();
            System.out.println("read " + String.join(" ", keys.stream().sorted().toList()));
        }
    }

    private KafkaProducer<String, String> producer(String key, String value) {
        return new KafkaProducer<>(with(key, value), new StringSerializer(), new StringSerializer());
    }

    private Properties with(String key, String value) {
        Properties own = (Properties) settings.clone();
        own.put(key, value);
        return own;
    }
}
