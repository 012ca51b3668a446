package io.braid.internal.compat.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionDescription;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.OffsetFetchRequestData;
import org.apache.kafka.common.message.OffsetFetchResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.requests.FindCoordinatorRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Kafka's markers take offsets and Braid has none, so these compare records, and not their offsets. */
@Tag("conformance")
class TransactionTest extends Scenario {
    private static final String COMMITTED = "isolation.level=read_committed";

    private final String id = "x-" + topic;

    @Test
    void readersOfCommittedRecordsPassOverAbortedOnesAndStopAtOpenOnes() throws Exception {
        create(1);
        KafkaProducer<String, String> producer = initialised();
        for (String value : List.of("kept", "aborted", "kept too", "aborted last")) {
            send(producer, value);
            if (value.startsWith("kept")) {
                producer.commitTransaction();
            } else {
                producer.abortTransaction();
            }
        }
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, 0, System.currentTimeMillis() + 60_000, "k", "open"))
                .get();
        write("behind it");

        assertThat(values(readAll(COMMITTED))).containsExactly("kept", "kept too");
        assertThat(values(readAll())).hasSize(6);
        long ofOpen = readAll().get(4).timestamp();
        assertThat(consumer(COMMITTED).offsetsForTimes(Map.of(first, ofOpen)).get(first))
                .isNull();
        KafkaConsumer<String, String> waiting = consumer(COMMITTED);
        waiting.assign(List.of(first));
        poll(waiting, 2);
        producer.commitTransaction();
        assertThat(values(poll(waiting, 2))).containsExactly("open", "behind it");
    }

    @Test
    void offsetsCommitWithTheirTransactionAndAreUnstableUntilThen() throws Exception {
        create(1);
        write("a", "b");
        KafkaConsumer<String, String> member = consumer("group.id=" + group);
        member.subscribe(List.of(topic));
        poll(member, 2);
        KafkaProducer<String, String> producer = initialised();
        Line line = groupLine();

        producer.beginTransaction();
        producer.sendOffsetsToTransaction(Map.of(first, new OffsetAndMetadata(1, "kept")), member.groupMetadata());
        OffsetFetchResponseData unstable = line.ask(
                new OffsetFetchRequestData()
                        .setGroupId(group)
                        .setRequireStable(true)
                        .setTopics(List.of(new OffsetFetchRequestData.OffsetFetchRequestTopic()
                                .setName(topic)
                                .setPartitionIndexes(List.of(0)))),
                7);
        producer.commitTransaction();
        producer.beginTransaction();
        producer.sendOffsetsToTransaction(Map.of(first, new OffsetAndMetadata(2)), member.groupMetadata());
        producer.abortTransaction();

        assertThat(unstable.topics().get(0).partitions().get(0).errorCode())
                .isEqualTo(Errors.UNSTABLE_OFFSET_COMMIT.code());
        // Kafka writes its markers after it has answered, and until then the admin client leaves the partition out.
        eventually().until(() -> description().state() == TransactionState.COMPLETE_ABORT);
        assertThat(committed()).isEqualTo(Map.of(first, new OffsetAndMetadata(1, "kept")));
        ConsumerGroupMetadata gone = member.groupMetadata();
        member.close();
        producer.beginTransaction();
        assertThatThrownBy(() -> producer.sendOffsetsToTransaction(Map.of(first, new OffsetAndMetadata(2)), gone))
                .isInstanceOf(CommitFailedException.class);
    }

    @Test
    void aNewerProducerFencesTheFormerAndAbortsItsTransaction() throws Exception {
        create(1);
        KafkaProducer<String, String> former = initialised();
        send(former, "aborted");
        TransactionDescription open = description();
        assertThat(List.of(open.state(), open.topicPartitions()))
                .containsExactly(TransactionState.ONGOING, Set.of(first));
        assertThat(admin.listTransactions(new ListTransactionsOptions().filterStates(Set.of(TransactionState.ONGOING)))
                        .all()
                        .get())
                .extracting(TransactionListing::transactionalId)
                .containsOnlyOnce(id);

        KafkaProducer<String, String> newer = initialised();
        assertThat(description().state()).isEqualTo(TransactionState.EMPTY);
        assertThat(description().producerId()).isEqualTo(open.producerId());
        send(newer, "kept");
        newer.commitTransaction();

        assertThatThrownBy(former::commitTransaction).isInstanceOf(ProducerFencedException.class);
        eventually().until(() -> description().state() == TransactionState.COMPLETE_COMMIT);
        assertThat(values(readAll(COMMITTED))).containsExactly("kept");
        assertThat(errorOf(admin.describeTransactions(List.of("no-" + id)).all()))
                .isEqualTo(Errors.TRANSACTIONAL_ID_NOT_FOUND);
    }

    @Test
    void aTransactionThatTimesOutIsAborted() throws Exception {
        create(1);
        KafkaProducer<String, String> producer = initialised("transaction.timeout.ms=1500");
        send(producer, "too slow");

        eventually().until(() -> description().state() == TransactionState.COMPLETE_ABORT);

        assertThat(values(readAll(COMMITTED))).isEmpty();
        assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
    }

    @Test
    void withAnEpochForEachTransactionADelayedWriteOrEndMissesTheNext() throws Exception {
        create(1);
        Line coordinator = coordinatorLine();
        Line leader = leaderLine();
        long producerId = init(coordinator, -1, -1).producerId();
        assertThat(write(leader, 12, Requests.transactional(producerId, 0, 0, "one")))
                .isEqualTo(Errors.NONE);

        assertThat(end(coordinator, 5, producerId, 0, true).producerEpoch()).isEqualTo((short) 1);
        assertThat(end(coordinatorLine(), 5, producerId, 0, true).producerEpoch())
                .isEqualTo((short) 1);
        assertThat(end(coordinator, 5, producerId, 0, false).errorCode()).isEqualTo(Errors.INVALID_TXN_STATE.code());
        assertThat(write(leader, 12, Requests.transactional(producerId, 1, 0, "two")))
                .isEqualTo(Errors.NONE);
        assertThat(write(leader, 12, Requests.transactional(producerId, 0, 1, "delayed")))
                .isEqualTo(Errors.INVALID_PRODUCER_EPOCH);
        assertThat(end(coordinator, 5, producerId, 0, false).errorCode()).isEqualTo(Errors.PRODUCER_FENCED.code());
        assertThat(end(coordinator, 5, producerId, 1, true).errorCode()).isZero();

        eventually().until(() -> description().state() == TransactionState.COMPLETE_COMMIT);
        assertThat(values(readAll(COMMITTED))).containsExactly("one", "two");
        assertThat(end(coordinator, 5, producerId, 2, true).errorCode()).isEqualTo(Errors.INVALID_TXN_STATE.code());
        assertThat(end(coordinator, 5, producerId, 2, false).producerEpoch()).isEqualTo((short) 3);
    }

    @Test
    void withOneEpochForAllAWriteNeedsItsPartitionAddedToTheOpenTransaction() throws Exception {
        create(2);
        Line coordinator = coordinatorLine();
        Line leader = leaderLine();
        long producerId = init(coordinator, -1, -1).producerId();
        assertThat(end(coordinator, 3, producerId, 0, true).errorCode()).isEqualTo(Errors.INVALID_TXN_STATE.code());
        assertThat(add(coordinator, producerId, 0, 2))
                .containsExactlyInAnyOrder(Errors.OPERATION_NOT_ATTEMPTED, Errors.UNKNOWN_TOPIC_OR_PARTITION);
        assertThat(add(coordinator, producerId + 1, 0)).containsExactly(Errors.INVALID_PRODUCER_ID_MAPPING);

        for (int i = 0; i < 6; i++) {
            assertThat(add(coordinator, producerId, 0)).containsExactly(Errors.NONE);
            assertThat(write(leader, 9, Requests.transactional(producerId, 0, 2 * i, i + "a")))
                    .isEqualTo(Errors.NONE);
            assertThat(write(leader, 9, Requests.transactional(producerId, 0, 2 * i + 1, i + "b")))
                    .isEqualTo(Errors.NONE);
            assertThat(end(coordinator, 3, producerId, 0, i % 2 == 1).errorCode())
                    .isZero();
        }
        assertThat(end(coordinatorLine(), 3, producerId, 0, true).errorCode()).isZero();
        assertThat(end(coordinator, 3, producerId, 0, false).errorCode()).isEqualTo(Errors.INVALID_TXN_STATE.code());
        add(coordinator, producerId, 1);

        assertThat(write(leader, 9, Requests.transactional(producerId, 0, 12, "delayed")))
                .isEqualTo(Errors.INVALID_TXN_STATE);
        assertThat(values(readAll(COMMITTED))).containsExactly("1a", "1b", "3a", "3b", "5a", "5b");
    }

    @Test
    void aProducerMayRaiseItsOwnEpochAndRepeatThat() throws Exception {
        Line line = coordinatorLine();
        long producerId = init(line, -1, -1).producerId();

        assertThat(init(line, producerId, 0).producerEpoch()).isEqualTo((short) 1);
        assertThat(init(line, producerId, 0).producerEpoch()).isEqualTo((short) 1);
        assertThat(init(line, -1, -1).producerEpoch()).isEqualTo((short) 2);
        assertThat(init(line, producerId, 1).errorCode()).isEqualTo(Errors.PRODUCER_FENCED.code());
        assertThat(line.<InitProducerIdResponseData>ask(new InitProducerIdRequestData().setTransactionalId(id))
                        .errorCode())
                .isEqualTo(Errors.INVALID_TRANSACTION_TIMEOUT.code());
    }

    private KafkaProducer<String, String> initialised(String... pairs) {
        KafkaProducer<String, String> producer =
                producer(Stream.concat(Stream.of(pairs), Stream.of("transactional.id=" + id))
                        .toArray(String[]::new));
        producer.initTransactions();
        return producer;
    }

    private void send(KafkaProducer<String, String> producer, String value) throws Exception {
        producer.beginTransaction();
        producer.send(new ProducerRecord<>(topic, value)).get();
    }

    private TransactionDescription description() throws Exception {
        return admin.describeTransactions(List.of(id)).description(id).get();
    }

    private Line coordinatorLine() throws Exception {
        return lineTo(coordinator(FindCoordinatorRequest.CoordinatorType.TRANSACTION, id));
    }

    private InitProducerIdResponseData init(Line line, long producerId, int epoch) {
        InitProducerIdRequestData request = new InitProducerIdRequestData()
                .setTransactionalId(id)
                .setTransactionTimeoutMs(120_000)
                .setProducerId(producerId)
                .setProducerEpoch((short) epoch);
        return settled(() -> line.ask(request), InitProducerIdResponseData::errorCode);
    }

    private List<Errors> add(Line line, long producerId, Integer... partitions) {
        AddPartitionsToTxnRequestData request = new AddPartitionsToTxnRequestData()
                .setV3AndBelowTransactionalId(id)
                .setV3AndBelowProducerId(producerId);
        request.v3AndBelowTopics()
                .add(new AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic()
                        .setName(topic)
                        .setPartitions(List.of(partitions)));
        return settled(
                () -> line
                        .<AddPartitionsToTxnResponseData>ask(request, 3)
                        .resultsByTopicV3AndBelow()
                        .find(topic)
                        .resultsByPartition()
                        .stream()
                        .map(each -> Errors.forCode(each.partitionErrorCode()))
                        .toList(),
                errors -> errors.get(0).code());
    }

    private Errors write(Line line, int version, MemoryRecords batch) {
        ProduceRequestData request = Requests.produce(first, batch).setTransactionalId(id);
        return Errors.forCode(
                settled(() -> Requests.only(line.ask(request, version)).errorCode(), code -> code));
    }

    private EndTxnResponseData end(Line line, int version, long producerId, int epoch, boolean commit) {
        EndTxnRequestData request = new EndTxnRequestData()
                .setTransactionalId(id)
                .setProducerId(producerId)
                .setProducerEpoch((short) epoch)
                .setCommitted(commit);
        return settled(() -> line.ask(request, version), EndTxnResponseData::errorCode);
    }
}
