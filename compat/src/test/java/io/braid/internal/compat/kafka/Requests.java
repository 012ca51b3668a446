package io.braid.internal.compat.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.entry.Batch;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ListOffsetsRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Builds batches, and the requests that carry them. */
final class Requests {
    private Requests() {}

    static SimpleRecord[] records(String... values) {
        return Stream.of(values)
                .map(value -> new SimpleRecord(1000, "key".getBytes(UTF_8), value.getBytes(UTF_8)))
                .toArray(SimpleRecord[]::new);
    }

    static MemoryRecords plain(String... values) {
        return MemoryRecords.withRecords(Compression.NONE, records(values));
    }

    static MemoryRecords idempotent(long producerId, int epoch, int sequence, String... values) {
        return MemoryRecords.withIdempotentRecords(
                Compression.NONE, producerId, (short) epoch, sequence, records(values));
    }

    static MemoryRecords transactional(long producerId, int epoch, int sequence, String... values) {
        return MemoryRecords.withTransactionalRecords(
                Compression.NONE, producerId, (short) epoch, sequence, records(values));
    }

    /** The batch after {@code change}, with its length and its checksum right again. */
    static MemoryRecords changed(MemoryRecords batch, Consumer<ByteBuffer> change) {
        ByteBuffer bytes =
                ByteBuffer.allocate(2 * batch.sizeInBytes()).put(batch.buffer()).flip();
        change.accept(bytes);
        bytes.position(0).putInt(Batch.LENGTH, bytes.limit() - Batch.LEADER_EPOCH);
        CRC32C crc = new CRC32C();
        crc.update(bytes.duplicate().position(Batch.ATTRIBUTES));
        return MemoryRecords.readableRecords(bytes.putInt(Batch.CHECKSUM, (int) crc.getValue()));
    }

    static ProduceRequestData produce(TopicPartition partition, MemoryRecords batch) {
        ProduceRequestData request =
                new ProduceRequestData().setAcks((short) -1).setTimeoutMs(30_000);
        request.topicData()
                .add(new ProduceRequestData.TopicProduceData()
                        .setName(partition.topic())
                        .setPartitionData(List.of(new ProduceRequestData.PartitionProduceData()
                                .setIndex(partition.partition())
                                .setRecords(batch))));
        return request;
    }

    static ProduceResponseData.PartitionProduceResponse only(ProduceResponseData response) {
        return response.responses().iterator().next().partitionResponses().get(0);
    }

    /** The offset that a batch has got, or else the error, which must come with an offset of -1. */
    static Object outcome(ProduceResponseData response) {
        ProduceResponseData.PartitionProduceResponse answer = only(response);
        if (answer.errorCode() == 0) {
            return (int) answer.baseOffset();
        }
        assertThat(answer.baseOffset()).isEqualTo(-1);
        return Errors.forCode(answer.errorCode());
    }

    static FetchRequestData.FetchPartition from(int partition, long offset) {
        return new FetchRequestData.FetchPartition()
                .setPartition(partition)
                .setFetchOffset(offset)
                .setPartitionMaxBytes(1 << 20);
    }

    static FetchRequestData fetch(String topic, FetchRequestData.FetchPartition... partitions) {
        return new FetchRequestData()
                .setTopics(
                        partitions.length == 0
                                ? List.of()
                                : List.of(new FetchRequestData.FetchTopic()
                                        .setTopic(topic)
                                        .setPartitions(List.of(partitions))));
    }

    static List<FetchResponseData.PartitionData> partitions(FetchResponseData response) {
        return response.responses().stream()
                .flatMap(topic -> topic.partitions().stream())
                .toList();
    }

    static List<String> values(FetchResponseData.PartitionData partition) {
        List<String> values = new ArrayList<>();
        ((MemoryRecords) partition.records())
                .records()
                .forEach(record -> values.add(UTF_8.decode(record.value()).toString()));
        return values;
    }

    static ListOffsetsRequestData listOffsets(TopicPartition partition, long timestamp) {
        return new ListOffsetsRequestData()
                .setReplicaId(-1)
                .setTopics(List.of(new ListOffsetsRequestData.ListOffsetsTopic()
                        .setName(partition.topic())
                        .setPartitions(List.of(new ListOffsetsRequestData.ListOffsetsPartition()
                                .setPartitionIndex(partition.partition())
                                .setTimestamp(timestamp)))));
    }

    static OffsetCommitRequestData commit(String group, TopicPartition partition, long offset) {
        return new OffsetCommitRequestData()
                .setGroupId(group)
                .setTopics(List.of(new OffsetCommitRequestData.OffsetCommitRequestTopic()
                        .setName(partition.topic())
                        .setPartitions(List.of(new OffsetCommitRequestData.OffsetCommitRequestPartition()
                                .setPartitionIndex(partition.partition())
                                .setCommittedOffset(offset)))));
    }

    static Errors errorOf(OffsetCommitResponseData response) {
        return Errors.forCode(response.topics().get(0).partitions().get(0).errorCode());
    }
}
