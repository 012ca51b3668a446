package io.braid.internal.compat.kafka;

import io.braid.client.Braid;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

/** A scenario that is never run against Kafka. */
abstract class OnBraid extends Scenario {
    @Override
    Servers servers() {
        return Braids.shared();
    }

    final Braid braid() {
        return closedLater(Braid.connect(Braids.shared().cluster.servers()));
    }

    /** The committed records of all partitions, from the first on. */
    final KafkaConsumer<String, String> readerOf(String name) {
        KafkaConsumer<String, String> reader = consumer("isolation.level=read_committed");
        reader.assign(reader.partitionsFor(name).stream()
                .map(partition -> new TopicPartition(name, partition.partition()))
                .toList());
        return reader;
    }
}
