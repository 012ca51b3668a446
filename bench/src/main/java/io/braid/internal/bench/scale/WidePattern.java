package io.braid.internal.bench.scale;

import io.braid.internal.bench.cluster.BraidNode;
import io.braid.internal.bench.fault.Testbed;
import io.braid.internal.bench.fault.Waiting;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.GroupProtocol;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Apache Kafka's consumer with a pattern that matches very many topics, while each node is killed in turn. */
@Command(name = "pattern", description = "Reads many streams by pattern with Kafka's consumer, and kills each node.")
public final class WidePattern implements ScaleRun {
    private static final String PREFIX = "wide-";
    private static final int CREATED_AT_ONCE = 10_000;
    private static final int RECORD_BYTES = 16;

    @Option(names = "--streams", paramLabel = "N", description = "How many (default: 50000).")
    private int streams = 50_000;

    @Option(
            names = "--protocol",
            paramLabel = "classic|consumer",
            description = "Kafka's group.protocol (default: classic).")
    private GroupProtocol protocol = GroupProtocol.CLASSIC;

    private final Map<String, Long> nextOffsets = new HashMap<>();
    private long read;
    private long misplaced;

    @Override
    public long neededBytes() {
        Rig.requireRange("--streams", streams, 1, 200_000, "1 to 200000");
        return 1_000_000_000L;
    }

    @Override
    public void run(Rig rig) throws IOException, InterruptedException {
        rig.onCluster("braid", List.of(), (testbed, group) -> {
            List<String> names = Rig.names(PREFIX, streams);
            for (int from = 0; from < streams; from += CREATED_AT_ONCE) {
                testbed.braid()
                        .admin()
                        .createStreams(names.subList(from, Math.min(streams, from + CREATED_AT_ONCE)), Rig.STREAM);
            }
            try (Feed feed = new Feed(testbed.braid(), PREFIX, streams, RECORD_BYTES);
                    KafkaConsumer<byte[], byte[]> consumer =
                            subscribe(testbed.cluster().kafkaAddresses())) {
                rig.note("join, and read a record of each stream", sweep(testbed, feed, consumer), "s");
                rig.note("write and read another of each", sweep(testbed, feed, consumer), "s");
                int generation = consumer.groupMetadata().generationId();
                for (BraidNode node : testbed.nodes()) {
                    testbed.kill(List.of(node));
                    rig.note("the same, from the kill of " + node, sweep(testbed, feed, consumer), "s");
                    testbed.restart(List.of(node));
                    testbed.awaitHealthy();
                }
                sweep(testbed, feed, consumer);
                consumer.commitSync();
                rig.atMost("rebalances", consumer.groupMetadata().generationId() - generation, "", 0);
                rig.atMost("records read twice or out of order", (double) misplaced, "", 0);
                rig.atMost(
                        "lag of the consumer group",
                        (double) testbed.braid()
                                .admin()
                                .describeConsumerGroup(PREFIX)
                                .lag(),
                        "",
                        0);
            } catch (KafkaException e) {
                throw new IOException("Kafka's consumer failed: " + e, e);
            }
        });
    }

    private KafkaConsumer<byte[], byte[]> subscribe(String servers) {
        KafkaConsumer<byte[], byte[]> consumer = new KafkaConsumer<>(
                Map.of(
                        "bootstrap.servers",
                        servers,
                        "group.id",
                        PREFIX,
                        "group.protocol",
                        protocol.name(),
                        "auto.offset.reset",
                        "earliest",
                        "max.poll.records",
                        streams),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
        if (protocol == GroupProtocol.CLASSIC) {
            consumer.subscribe(Pattern.compile(PREFIX + ".*"));
        } else {
            consumer.subscribe(new SubscriptionPattern(PREFIX + ".*"));
        }
        return consumer;
    }

    /** Writes a record to each stream, and returns the seconds until the consumer has had them all. */
    private double sweep(Testbed testbed, Feed feed, KafkaConsumer<byte[], byte[]> consumer)
            throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        IntStream.range(0, streams).forEach(stream -> feed.append(stream, 1));
        feed.flush();
        long wanted = feed.writtenBytes() / RECORD_BYTES;
        testbed.awaitNone("the consumer", () -> {
            for (ConsumerRecord<byte[], byte[]> record : consumer.poll(Duration.ofSeconds(1))) {
                misplaced += record.offset() == nextOffsets.getOrDefault(record.topic(), 0L) ? 0 : 1;
                nextOffsets.put(record.topic(), record.offset() + 1);
                read++;
            }
            return Waiting.unless(read >= wanted, "It has read " + read + " of " + wanted + " records.");
        });
        return Waiting.secondsSince(startNanos);
    }
}
