package io.braid.internal.bench.cluster;

import io.braid.internal.cli.perf.Lanes;
import io.braid.internal.cli.perf.LoadTarget;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteBufferDeserializer;

/** A Kafka consumer at its cheapest: assigned partitions, no consumer group, and values that are not copied. */
final class KafkaReceiver implements LoadTarget.Receiver {
    private static final int RECORDS_PER_POLL = 10_000;

    private final Lanes lanes;
    private final KafkaConsumer<ByteBuffer, ByteBuffer> consumer;

    KafkaReceiver(String servers, Lanes lanes, int firstLane, int endLane) {
        this.lanes = lanes;
        Map<String, Object> settings = Map.of(
                ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, servers,
                ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest",
                ConsumerConfig.MAX_POLL_RECORDS_CONFIG, RECORDS_PER_POLL);
        consumer = new KafkaConsumer<>(settings, new ByteBufferDeserializer(), new ByteBufferDeserializer());
        consumer.assign(IntStream.range(firstLane, endLane)
                .mapToObj(lane -> new TopicPartition(lanes.stream(lane), lanes.streamlet(lane)))
                .toList());
    }

    @Override
    public void poll(Duration timeout, LoadTarget.Arrivals arrivals) {
        ConsumerRecords<ByteBuffer, ByteBuffer> records = consumer.poll(timeout);
        for (TopicPartition partition : records.partitions()) {
            int lane = lanes.lane(partition.topic(), partition.partition());
            for (ConsumerRecord<ByteBuffer, ByteBuffer> record : records.records(partition)) {
                arrivals.arrived(lane, record.value());
            }
        }
    }

    @Override
    public void close() {
        consumer.close();
    }
}
