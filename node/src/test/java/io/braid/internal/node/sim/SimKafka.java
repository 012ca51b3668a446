package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchResponseData;

/**
 * Kafka's protocol under a run's faults. A producer writes numbered transactions, each with its number as a consumer
 * group's offset, and readers of committed records must get exactly the committed ones, whole, once and in order.
 */
final class SimKafka {
    static final String TOPIC = "kafka";
    static final String GROUP = "kafka";

    /** A transaction. Its records are named by its number and their own. */
    static final class Attempt {
        final List<String> records = new ArrayList<>();
        boolean mayCommit;
        boolean committed;
    }

    final SimCluster cluster;
    final List<Attempt> attempts = new ArrayList<>();
    final int partitions;

    private final Map<List<Integer>, Integer> leadersByEpoch = new HashMap<>();
    private final SimKafkaProducer producer;
    private final List<SimKafkaReader> tail;

    /** {@link #TOPIC} must exist. */
    SimKafka(SimCluster cluster) {
        this.cluster = cluster;
        this.partitions = cluster.lanesOf(TOPIC).size();
        this.producer = new SimKafkaProducer(this);
        this.tail = newReaders();
    }

    void stop() {
        producer.stopped = true;
    }

    void settle() {
        cluster.simulator.runUntilPolled("Kafka's producer ends", () -> producer.ended);
        check(tail);
    }

    /** Reads everything once more, now from the replicas. */
    void audit() {
        Set<String> read = check(newReaders());
        long last = IntStream.range(0, attempts.size())
                .filter(number -> attempts.get(number).records.stream().anyMatch(read::contains))
                .max()
                .orElse(-1);
        SimKafkaClient client = new SimKafkaClient(cluster);
        OffsetFetchRequestData request = new OffsetFetchRequestData()
                .setGroupId(GROUP)
                .setRequireStable(true)
                .setTopics(List.of(new OffsetFetchRequestData.OffsetFetchRequestTopic()
                        .setName(TOPIC)
                        .setPartitionIndexes(List.of(0))));
        CompletableFuture<OffsetFetchResponseData> offsets = new CompletableFuture<>();
        client.insist(groupCoordinator(client), request, 7, OffsetFetchResponseData::errorCode, offsets::complete);
        assertThat(cluster.await("the offset", offsets)
                        .topics()
                        .get(0)
                        .partitions()
                        .get(0)
                        .committedOffset())
                .isEqualTo(last);
    }

    /** Yields the partition as some broker has it, and holds that each of its epochs has one leader. */
    void lookUp(SimKafkaClient client, int partition, Consumer<MetadataResponseData.MetadataResponsePartition> then) {
        MetadataRequestData request = new MetadataRequestData()
                .setTopics(List.of(new MetadataRequestData.MetadataRequestTopic().setName(TOPIC)));
        client.<MetadataResponseData>insist(
                ask -> ask.accept(client.anyBroker()),
                request,
                9,
                response -> response.topics().find(TOPIC).partitions().isEmpty()
                        ? response.topics().find(TOPIC).errorCode()
                        : response.topics()
                                .find(TOPIC)
                                .partitions()
                                .get(partition)
                                .errorCode(),
                response -> {
                    MetadataResponseData.MetadataResponsePartition found =
                            response.topics().find(TOPIC).partitions().get(partition);
                    assertThat(leadersByEpoch.computeIfAbsent(
                                    List.of(partition, found.leaderEpoch()), key -> found.leaderId()))
                            .isEqualTo(found.leaderId());
                    then.accept(found);
                });
    }

    Consumer<IntConsumer> groupCoordinator(SimKafkaClient client) {
        return then -> client.<FindCoordinatorResponseData>insist(
                ask -> ask.accept(client.anyBroker()),
                new FindCoordinatorRequestData().setKey(GROUP),
                3,
                FindCoordinatorResponseData::errorCode,
                found -> then.accept(found.nodeId()));
    }

    private List<SimKafkaReader> newReaders() {
        return IntStream.range(0, partitions)
                .mapToObj(partition -> new SimKafkaReader(this, partition))
                .toList();
    }

    private Set<String> check(List<SimKafkaReader> readers) {
        readers.forEach(SimKafkaReader::finish);
        Set<String> read =
                readers.stream().flatMap(reader -> reader.read.stream()).collect(Collectors.toSet());
        for (Attempt attempt : attempts) {
            if (attempt.committed || attempt.records.stream().anyMatch(read::contains)) {
                assertThat(read).containsAll(attempt.records);
            }
        }
        return read;
    }
}
