package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ListOffsetsResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.OffsetForLeaderEpochRequestData;
import org.apache.kafka.common.message.OffsetForLeaderEpochResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("conformance")
class RestartTest extends Scenario {
    @Test
    void brokersThatAreLoadingNeverDenyWhatTheyHadAndThenGoOnWhereTheyWere() throws Exception {
        create(1);
        Line before = leaderLine();
        long producerId = ProduceTest.newProducerId(before);
        for (int sequence = 0; sequence < 5; sequence++) {
            before.ask(Requests.produce(first, batch(producerId, sequence)), 9);
        }
        int formerEpoch = metadata(before, topic).partitions().get(0).leaderEpoch();
        KafkaConsumer<String, String> member = consumer("group.id=" + group, "session.timeout.ms=300000");
        member.subscribe(List.of(topic));
        poll(member, 5);
        member.commitSync();
        String memberId = member.groupMetadata().memberId();
        Collection<Node> brokers = admin.describeCluster().nodes().get();

        servers.restart();

        Set<String> answered = new HashSet<>();
        eventually().ignoreExceptionsInstanceOf(IOException.class).until(() -> {
            for (Node broker : brokers) {
                try (Line line = new Line(broker.host(), broker.port())) {
                    probe(line, answered);
                }
            }
            return answered.size() == 3;
        });
        write("after");
        assertThat(values(poll(member, 1))).containsExactly("after");
        member.commitSync();
        assertThat(member.groupMetadata().memberId()).isEqualTo(memberId);
        Line after = leaderLine();
        // A restart leaves Kafka only a producer's last batch.
        for (int sequence = servers instanceof RealKafka ? 4 : 0; sequence < 5; sequence++) {
            assertThat(Requests.outcome(after.ask(Requests.produce(first, batch(producerId, sequence)), 9)))
                    .isEqualTo(sequence);
        }
        int epoch = metadata(after, topic).partitions().get(0).leaderEpoch();
        assertThat(epoch).isGreaterThan(formerEpoch);
        assertThat(epochEnd(after, epoch, formerEpoch).endOffset()).isGreaterThanOrEqualTo(5);
        assertThat(epochEnd(after, epoch, epoch).endOffset()).isEqualTo(6);
        assertThat(epochEnd(after, epoch, epoch + 1).endOffset()).isEqualTo(-1);
        assertThat(epochEnd(after, formerEpoch, formerEpoch).errorCode()).isEqualTo(Errors.FENCED_LEADER_EPOCH.code());
        assertThat(epochEnd(otherLine(describe().partitions().get(0).leader()), epoch, epoch)
                        .errorCode())
                .isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER.code());
    }

    /** It has today's time, or Kafka would forget its producer as it starts. */
    private static MemoryRecords batch(long producerId, int sequence) {
        SimpleRecord record = new SimpleRecord(System.currentTimeMillis(), null, new byte[] {'v'});
        return MemoryRecords.withIdempotentRecords(Compression.NONE, producerId, (short) 0, sequence, record);
    }

    /** Each answer is the true one, or an error that invites a retry. */
    private void probe(Line line, Set<String> answered) throws IOException {
        FetchResponseData.PartitionData fetched = Requests.partitions(
                        line.ask(Requests.fetch(topic, Requests.from(0, 5)), 10))
                .get(0);
        judge("fetch", fetched.errorCode(), 5, answered);
        ListOffsetsResponseData.ListOffsetsPartitionResponse end = line.<ListOffsetsResponseData>ask(
                        Requests.listOffsets(first, -1))
                .topics()
                .get(0)
                .partitions()
                .get(0);
        judge("end", end.errorCode(), end.offset(), answered);
        OffsetFetchResponseData offsets =
                line.ask(new OffsetFetchRequestData().setGroupId(group).setTopics(null), 7);
        judge(
                "committed",
                offsets.errorCode(),
                offsets.topics().isEmpty()
                        ? -1
                        : offsets.topics().get(0).partitions().get(0).committedOffset(),
                answered);
    }

    private static void judge(String what, short errorCode, long offset, Set<String> answered) {
        if (errorCode == 0) {
            assertThat(offset).as(what).isEqualTo(5);
            answered.add(what);
        } else {
            assertThat(Errors.forCode(errorCode).exception()).as(what).isInstanceOf(RetriableException.class);
        }
    }

    private OffsetForLeaderEpochResponseData.EpochEndOffset epochEnd(Line line, int current, int asked)
            throws IOException {
        OffsetForLeaderEpochRequestData request = new OffsetForLeaderEpochRequestData().setReplicaId(-1);
        request.topics()
                .add(new OffsetForLeaderEpochRequestData.OffsetForLeaderTopic()
                        .setTopic(topic)
                        .setPartitions(List.of(new OffsetForLeaderEpochRequestData.OffsetForLeaderPartition()
                                .setCurrentLeaderEpoch(current)
                                .setLeaderEpoch(asked))));
        return line.<OffsetForLeaderEpochResponseData>ask(request)
                .topics()
                .find(topic)
                .partitions()
                .get(0);
    }
}
