package io.braid.internal.bench.history;

import static java.util.Objects.requireNonNull;

import io.braid.client.StreamLane;
import java.io.Writer;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Apache Kafka's idempotent producer and its consumer. A consumer that follows is the only member of a consumer group,
 * and commits by itself, so a rebalance that a fault causes shows as records that are read twice.
 */
final class KafkaClients implements Clients {
    private final String servers;
    private final List<TopicPartition> partitions;
    private final Map<TopicPartition, Integer> numbers = new HashMap<>();
    private final List<Runnable> closers = new CopyOnWriteArrayList<>();

    KafkaClients(String servers, List<StreamLane> lanes) {
        this.servers = servers;
        this.partitions = lanes.stream()
                .map(lane -> new TopicPartition(lane.stream(), lane.streamlet()))
                .toList();
        partitions.forEach(partition -> numbers.put(partition, numbers.size()));
    }

    @Override
    public Writer newWriter() {
        KafkaProducer<byte[], byte[]> producer = new KafkaProducer<>(
                Map.of(
                        "bootstrap.servers",
                        servers,
                        "delivery.timeout.ms",
                        (int) TIMEOUT.toMillis(),
                        "max.block.ms",
                        TIMEOUT.toMillis()),
                new ByteArraySerializer(),
                new ByteArraySerializer());
        closers.add(() -> producer.close(Duration.ZERO));
        return (lane, value, receipt, onFailure) -> producer.send(
                new ProducerRecord<>(
                        partitions.get(lane).topic(), partitions.get(lane).partition(), null, value),
                (stored, failure) -> {
                    if (failure == null) {
                        receipt.acknowledged(number(stored.topic(), stored.partition()), stored.offset());
                    } else {
                        onFailure.accept(failure);
                    }
                });
    }

    @Override
    public Reader newReader(String name, boolean follows) {
        KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        servers,
                        "group.id",
                        name,
                        "auto.offset.reset",
                        "earliest",
                        // By default it forgets its topics' partitions while no broker is up, and then rebalances.
                        "metadata.recovery.strategy",
                        "none",
                        "default.api.timeout.ms",
                        (int) TIMEOUT.toMillis()),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
        closers.add(consumer::wakeup);
        if (follows) {
            consumer.subscribe(
                    partitions.stream().map(TopicPartition::topic).distinct().toList());
        } else {
            consumer.assign(partitions);
        }
        Map<TopicPartition, Long> ends = follows ? Map.of() : consumer.endOffsets(partitions);
        return new Reader() {
            @Override
            public void poll(History.Reading reading) {
                consumer.poll(POLL)
                        .forEach(record -> reading.read(
                                number(record.topic(), record.partition()), record.offset(), record.value()));
            }

            @Override
            public boolean isAtEnd() {
                return !follows
                        && ends.entrySet().stream().allMatch(end -> consumer.position(end.getKey()) >= end.getValue());
            }

            @Override
            public void close() {
                consumer.close(CloseOptions.timeout(Duration.ZERO));
            }
        };
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }

    private int number(String topic, int partition) {
        return requireNonNull(numbers.get(new TopicPartition(topic, partition)), "a partition of these topics");
    }
}
