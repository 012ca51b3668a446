package io.braid.internal.node.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;

/** Reads the committed records of one partition in a fetch session, with limits that cut most responses short. */
final class SimKafkaReader {
    final List<String> read = new ArrayList<>();

    private final SimKafka run;
    private final SimKafkaClient client;
    private final Random random;
    private final int partition;
    private long position;
    private int lastEpoch;
    private long lastName = -1;
    private boolean closed;

    SimKafkaReader(SimKafka run, int partition) {
        this.run = run;
        this.client = new SimKafkaClient(run.cluster);
        this.random = run.cluster.simulator.random();
        this.partition = partition;
        lookUp();
    }

    /** It goes to the partition's true end, past aborted records too. */
    void finish() {
        ListOffsetsRequestData request = new ListOffsetsRequestData()
                .setTopics(List.of(new ListOffsetsRequestData.ListOffsetsTopic()
                        .setName(SimKafka.TOPIC)
                        .setPartitions(List.of(new ListOffsetsRequestData.ListOffsetsPartition()
                                .setPartitionIndex(partition)
                                .setTimestamp(-1)))));
        SimKafkaClient asker = new SimKafkaClient(run.cluster);
        CompletableFuture<ListOffsetsResponseData> answer = new CompletableFuture<>();
        asker.insist(
                ask -> run.lookUp(asker, partition, found -> ask.accept(found.leaderId())),
                request,
                6,
                (ListOffsetsResponseData response) ->
                        response.topics().get(0).partitions().get(0).errorCode(),
                answer::complete);
        long end = run.cluster
                .await("the end", answer)
                .topics()
                .get(0)
                .partitions()
                .get(0)
                .offset();
        run.cluster.simulator.runUntilPolled("Kafka's consumer comes to the end", () -> position >= end);
        closed = true;
    }

    private void lookUp() {
        run.lookUp(client, partition, found -> fetch(found, 0, 0));
    }

    private void fetch(MetadataResponseData.MetadataResponsePartition led, int sessionId, int sessionEpoch) {
        if (closed) {
            return;
        }
        FetchRequestData request = new FetchRequestData()
                .setIsolationLevel(IsolationLevel.READ_COMMITTED.id())
                .setSessionId(sessionId)
                .setSessionEpoch(sessionEpoch)
                .setMinBytes(1 << random.nextInt(12))
                .setMaxWaitMs(100 + random.nextInt(900))
                .setTopics(List.of(new FetchRequestData.FetchTopic()
                        .setTopic(SimKafka.TOPIC)
                        .setPartitions(List.of(new FetchRequestData.FetchPartition()
                                .setPartition(partition)
                                .setCurrentLeaderEpoch(led.leaderEpoch())
                                .setFetchOffset(position)
                                .setPartitionMaxBytes(200 << random.nextInt(6))))));
        Runnable startOver = () -> client.later(this::lookUp);
        client.<FetchResponseData>ask(
                led.leaderId(),
                request,
                12,
                response -> {
                    boolean sound = response.errorCode() == 0
                            && response.responses().stream()
                                    .allMatch(topic -> take(topic.partitions().get(0)));
                    if (sound) {
                        fetch(led, response.sessionId(), sessionEpoch + 1);
                    } else {
                        startOver.run();
                    }
                },
                startOver);
    }

    private boolean take(FetchResponseData.PartitionData data) {
        if (data.errorCode() != 0) {
            assertThat(Errors.forCode(data.errorCode()).exception()).isInstanceOf(RetriableException.class);
            return false;
        }
        for (RecordBatch batch : ((MemoryRecords) data.records()).batches()) {
            batch.ensureValid();
            assertThat(batch.baseOffset()).isGreaterThanOrEqualTo(position).isLessThan(data.highWatermark());
            position = batch.nextOffset();
            if (!batch.isControlBatch()) {
                assertThat(batch.partitionLeaderEpoch()).isGreaterThanOrEqualTo(lastEpoch);
                lastEpoch = batch.partitionLeaderEpoch();
                batch.forEach(record -> onRead(UTF_8.decode(record.key()).toString()));
            }
        }
        return true;
    }

    private void onRead(String name) {
        int transaction = Integer.parseInt(name.split(" ")[0]);
        long order = 100L * transaction + Integer.parseInt(name.split(" ")[1]);
        assertThat(run.attempts.get(transaction).mayCommit)
                .as("%s was to be committed", name)
                .isTrue();
        assertThat(order).isGreaterThan(lastName);
        lastName = order;
        read.add(name);
    }
}
