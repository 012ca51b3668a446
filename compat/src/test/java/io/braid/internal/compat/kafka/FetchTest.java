package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("conformance")
class FetchTest extends Scenario {
    private static final int LONG_WAIT_MILLIS = 600_000;

    @Test
    void anEmptyFetchHasRecordsOfLengthZero() throws Exception {
        create(1);
        write("a");

        FetchResponseData.PartitionData empty = fetch(
                        leaderLine(),
                        Requests.fetch(topic, Requests.from(0, 1))
                                .setMinBytes(1)
                                .setMaxWaitMs(20))
                .get(0);

        assertThat(empty.records().sizeInBytes()).isZero();
        assertThat(List.of(empty.logStartOffset(), empty.lastStableOffset(), empty.highWatermark()))
                .containsExactly(0L, 1L, 1L);
    }

    @Test
    void aFetchWaitsUntilItHasItsLeastBytes() throws Exception {
        create(1);
        Line line = leaderLine();
        line.send(Requests.fetch(topic, Requests.from(0, 0)).setMinBytes(2000).setMaxWaitMs(LONG_WAIT_MILLIS), 12);

        write("small");
        assertThat(line.hasAnswer()).isFalse();
        write("x".repeat(2000));

        assertThat(Requests.values(Requests.partitions(line.receive()).get(0))).hasSize(2);
    }

    @Test
    void aFetchThatRunsOutOfTimeHasWhatThereIs() throws Exception {
        create(1);
        write("small");

        assertThat(Requests.values(fetch(
                                leaderLine(),
                                Requests.fetch(topic, Requests.from(0, 0))
                                        .setMinBytes(2000)
                                        .setMaxWaitMs(50))
                        .get(0)))
                .containsExactly("small");
    }

    @Test
    void onlyTheFirstBatchOfTheFirstPartitionThatHasAnyMayPassTheLimits() throws Exception {
        create(6);
        Node leader = describe().partitions().get(0).leader();
        List<Integer> led = describe().partitions().stream()
                .filter(partition -> partition.leader().equals(leader))
                .map(TopicPartitionInfo::partition)
                .toList();
        Line line = lineTo(leader);
        for (int partition : List.of(led.get(1), led.get(1), led.get(2))) {
            line.ask(Requests.produce(new TopicPartition(topic, partition), Requests.plain("x".repeat(500))), 9);
        }
        FetchRequestData request = Requests.fetch(
                topic,
                led.stream().map(index -> Requests.from(index, 0)).toArray(FetchRequestData.FetchPartition[]::new));

        assertThat(fetch(line, request.setMaxBytes(10)))
                .extracting(each -> Requests.values(each).size())
                .containsExactly(0, 1, 0);
        request.setMaxBytes(1 << 20).topics().get(0).partitions().forEach(each -> each.setPartitionMaxBytes(10));
        assertThat(fetch(line, request))
                .extracting(each -> Requests.values(each).size())
                .containsExactly(0, 1, 0);
        request.topics().get(0).partitions().forEach(each -> each.setPartitionMaxBytes(700));
        assertThat(fetch(line, request))
                .extracting(each -> Requests.values(each).size())
                .containsExactly(0, 1, 1);
    }

    @Test
    void aSessionAnswersOnlyWithNewsAndSendsAgainUntilTheClientMovesOn() throws Exception {
        create(1);
        write("a");
        Line line = leaderLine();
        int id = line.<FetchResponseData>ask(
                        Requests.fetch(topic, Requests.from(0, 0)).setSessionEpoch(0), 12)
                .sessionId();
        FetchRequestData unchanged = Requests.fetch(topic).setSessionId(id);

        assertThat(Requests.values(fetch(line, unchanged.setSessionEpoch(1)).get(0)))
                .containsExactly("a");
        assertThat(fetch(
                        line,
                        Requests.fetch(topic, Requests.from(0, 1))
                                .setSessionId(id)
                                .setSessionEpoch(2)))
                .isEmpty();
        write("b");
        assertThat(Requests.values(
                        fetch(line, unchanged.setSessionEpoch(3).setMinBytes(1).setMaxWaitMs(LONG_WAIT_MILLIS))
                                .get(0)))
                .containsExactly("b");
        unchanged
                .setMaxWaitMs(0)
                .setForgottenTopicsData(List.of(
                        new FetchRequestData.ForgottenTopic().setTopic(topic).setPartitions(List.of(0))));
        assertThat(line.<FetchResponseData>ask(unchanged.setSessionEpoch(9), 12).errorCode())
                .isEqualTo(Errors.INVALID_FETCH_SESSION_EPOCH.code());
        assertThat(fetch(line, unchanged.setSessionEpoch(4))).isEmpty();
        assertThat(line.<FetchResponseData>ask(unchanged.setSessionId(id + 1), 12)
                        .errorCode())
                .isEqualTo(Errors.FETCH_SESSION_ID_NOT_FOUND.code());
    }

    @Test
    void everyRefusalHasItsErrorAndNoWatermark() throws Exception {
        create(1);
        write("a", "b");
        admin.deleteRecords(Map.of(first, RecordsToDelete.beforeOffset(1)))
                .all()
                .get();
        Line line = leaderLine();
        int epoch = metadata(line, topic).partitions().get(0).leaderEpoch();
        Map<FetchRequestData.FetchPartition, Errors> expected = Map.of(
                Requests.from(0, 0), Errors.OFFSET_OUT_OF_RANGE,
                Requests.from(0, 3), Errors.OFFSET_OUT_OF_RANGE,
                Requests.from(0, -1), Errors.OFFSET_OUT_OF_RANGE,
                Requests.from(1, 0), Errors.UNKNOWN_TOPIC_OR_PARTITION,
                Requests.from(0, 1).setCurrentLeaderEpoch(epoch + 1), Errors.UNKNOWN_LEADER_EPOCH);

        for (Map.Entry<FetchRequestData.FetchPartition, Errors> each : expected.entrySet()) {
            FetchResponseData.PartitionData answer =
                    fetch(line, Requests.fetch(topic, each.getKey())).get(0);
            assertThat(Errors.forCode(answer.errorCode())).as(each.toString()).isEqualTo(each.getValue());
            assertThat(answer.highWatermark()).isEqualTo(-1);
        }
        assertThat(fetch(
                                otherLine(describe().partitions().get(0).leader()),
                                Requests.fetch(topic, Requests.from(0, 1)),
                                10)
                        .get(0)
                        .errorCode())
                .isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER.code());
    }

    @Test
    void offsetsAreFoundByTime() throws Exception {
        create(1);
        assertThat(offset(OffsetSpec.maxTimestamp())).isEqualTo(-1);
        try (KafkaProducer<String, String> producer = producer()) {
            for (long timestamp : new long[] {1000, 3000, 9000, 2000}) {
                producer.send(new ProducerRecord<>(topic, 0, timestamp, "k", "v"));
            }
        }

        OffsetAndTimestamp found =
                consumer().offsetsForTimes(Map.of(first, 1001L)).get(first);

        assertThat(List.of(found.offset(), found.timestamp())).containsExactly(1L, 3000L);
        assertThat(offset(OffsetSpec.forTimestamp(9001))).isEqualTo(-1);
        assertThat(offset(OffsetSpec.maxTimestamp())).isEqualTo(2);
        assertThat(offset(OffsetSpec.earliestLocal())).isZero();
        assertThat(offset(OffsetSpec.latestTiered())).isEqualTo(-1);
    }

    @Test
    void aConsumerThatNeverWaitsStillGetsWhatComesLater() throws Exception {
        create(1);
        KafkaConsumer<String, String> consumer = consumer("fetch.max.wait.ms=0");
        consumer.assign(List.of(first));

        for (String value : List.of("a", "b", "c")) {
            write(value);
            assertThat(values(poll(consumer, 1))).containsExactly(value);
        }
    }

    @Test
    void aPartitionThatAlwaysFailsDoesNotKeepAnotherFromBeingRead() throws Exception {
        create(1);
        Line line = leaderLine();

        for (int offset = 0; offset < 3; offset++) {
            write("v" + offset);
            FetchRequestData request = Requests.fetch(topic, Requests.from(0, offset), Requests.from(9, 0))
                    .setMinBytes(1)
                    .setMaxWaitMs(100);
            assertThat(fetch(line, request)).flatMap(Requests::values).containsExactly("v" + offset);
        }
    }

    @Test
    void aConsumerWithLittleRoomGetsAllOfManyPartitionsInOrder() throws Exception {
        create(8);
        try (KafkaProducer<String, String> producer = producer("batch.size=2000")) {
            for (int i = 0; i < 4000; i++) {
                producer.send(new ProducerRecord<>(topic, i % 8, null, i / 8 + " " + "x".repeat(i % 300)));
            }
        }
        KafkaConsumer<String, String> consumer =
                consumer("fetch.max.bytes=9000", "max.partition.fetch.bytes=4500", "max.poll.records=7");
        consumer.assign(IntStream.range(0, 8)
                .mapToObj(index -> new TopicPartition(topic, index))
                .toList());

        List<ConsumerRecord<String, String>> records = poll(consumer, 4000);

        assertThat(records)
                .hasSize(4000)
                .allSatisfy(record -> assertThat(record.value()).startsWith(record.offset() + " "));
    }

    private static List<FetchResponseData.PartitionData> fetch(Line line, FetchRequestData request) throws IOException {
        return fetch(line, request, 12);
    }

    private static List<FetchResponseData.PartitionData> fetch(Line line, FetchRequestData request, int version)
            throws IOException {
        FetchResponseData response = line.ask(request, version);
        assertThat(response.errorCode()).isZero();
        return Requests.partitions(response);
    }
}
