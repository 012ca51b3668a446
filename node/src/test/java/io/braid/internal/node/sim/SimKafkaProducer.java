package io.braid.internal.node.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddOffsetsToTxnResponseData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.ProduceRequestData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/** Writes transactions as Kafka's producers do: with an epoch for each, or with one for all and partitions added. */
final class SimKafkaProducer {
    private static final String ID = "kafka";

    boolean stopped;
    boolean ended;

    private final SimKafka run;
    private final SimKafkaClient client;
    private final Random random;
    private final boolean epochEach;
    private final Consumer<IntConsumer> anywhere;
    private int[] sequences;
    private long producerId;
    private short epoch;

    SimKafkaProducer(SimKafka run) {
        this.run = run;
        this.client = new SimKafkaClient(run.cluster);
        this.random = run.cluster.simulator.random();
        this.epochEach = random.nextBoolean();
        this.anywhere = ask -> ask.accept(client.anyBroker());
        init();
    }

    /** It is also the last step, which aborts whatever a late request has opened. */
    private void init() {
        boolean last = stopped;
        InitProducerIdRequestData request =
                new InitProducerIdRequestData().setTransactionalId(ID).setTransactionTimeoutMs(20_000);
        client.<InitProducerIdResponseData>insist(
                anywhere, request, 4, InitProducerIdResponseData::errorCode, given -> {
                    assertThat(given.errorCode()).isZero();
                    client.lost = 0;
                    ended = last;
                    if (!last) {
                        begin(given.producerId(), given.producerEpoch());
                    }
                });
    }

    private void begin(long id, short itsEpoch) {
        if (sequences == null || id != producerId || itsEpoch != epoch) {
            sequences = new int[run.partitions];
        }
        producerId = id;
        epoch = itsEpoch;
        SimKafka.Attempt attempt = new SimKafka.Attempt();
        run.attempts.add(attempt);
        client.later(() -> write(attempt, 1 + random.nextInt(5)));
    }

    private void write(SimKafka.Attempt attempt, int left) {
        int partition = random.nextInt(run.partitions);
        String name = run.attempts.size() - 1 + " " + attempt.records.size();
        attempt.records.add(name);
        SimpleRecord record = new SimpleRecord(name.getBytes(UTF_8), new byte[random.nextInt(600)]);
        ProduceRequestData produce =
                new ProduceRequestData().setAcks((short) -1).setTransactionalId(ID);
        produce.topicData()
                .add(new ProduceRequestData.TopicProduceData()
                        .setName(SimKafka.TOPIC)
                        .setPartitionData(List.of(new ProduceRequestData.PartitionProduceData()
                                .setIndex(partition)
                                .setRecords(MemoryRecords.withTransactionalRecords(
                                        Compression.NONE, producerId, epoch, sequences[partition]++, record)))));
        AddPartitionsToTxnRequestData add = new AddPartitionsToTxnRequestData()
                .setV3AndBelowTransactionalId(ID)
                .setV3AndBelowProducerId(producerId)
                .setV3AndBelowProducerEpoch(epoch);
        add.v3AndBelowTopics()
                .add(new AddPartitionsToTxnRequestData.AddPartitionsToTxnTopic()
                        .setName(SimKafka.TOPIC)
                        .setPartitions(List.of(partition)));
        this.<AddPartitionsToTxnResponseData>adding(
                add,
                added -> added.resultsByTopicV3AndBelow()
                        .find(SimKafka.TOPIC)
                        .resultsByPartition()
                        .find(partition)
                        .partitionErrorCode(),
                () -> this.<ProduceResponseData>step(
                        ask -> run.lookUp(client, partition, found -> ask.accept(found.leaderId())),
                        produce,
                        epochEach ? 12 : 9,
                        stored -> stored.responses()
                                .iterator()
                                .next()
                                .partitionResponses()
                                .get(0)
                                .errorCode(),
                        stored -> {
                            if (left > 1) {
                                write(attempt, left - 1);
                            } else {
                                commitOffset(attempt);
                            }
                        }));
    }

    private void commitOffset(SimKafka.Attempt attempt) {
        TxnOffsetCommitRequestData commit = new TxnOffsetCommitRequestData()
                .setTransactionalId(ID)
                .setGroupId(SimKafka.GROUP)
                .setProducerId(producerId)
                .setProducerEpoch(epoch)
                .setTopics(List.of(new TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic()
                        .setName(SimKafka.TOPIC)
                        .setPartitions(List.of(new TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition()
                                .setCommittedOffset(run.attempts.size() - 1)))));
        adding(
                new AddOffsetsToTxnRequestData()
                        .setTransactionalId(ID)
                        .setProducerId(producerId)
                        .setProducerEpoch(epoch),
                AddOffsetsToTxnResponseData::errorCode,
                () -> this.<TxnOffsetCommitResponseData>step(
                        run.groupCoordinator(client),
                        commit,
                        epochEach ? 5 : 3,
                        committed ->
                                committed.topics().get(0).partitions().get(0).errorCode(),
                        committed -> end(attempt)));
    }

    /**
     * With one epoch for all, nothing tells a late request from one of the next transaction, so that gets a new one.
     */
    private void end(SimKafka.Attempt attempt) {
        attempt.mayCommit = random.nextInt(3) > 0;
        EndTxnRequestData request = new EndTxnRequestData()
                .setTransactionalId(ID)
                .setProducerId(producerId)
                .setProducerEpoch(epoch)
                .setCommitted(attempt.mayCommit);
        this.<EndTxnResponseData>step(anywhere, request, epochEach ? 5 : 3, EndTxnResponseData::errorCode, next -> {
            attempt.committed = attempt.mayCommit;
            if (stopped || (!epochEach && client.lost > 0)) {
                init();
            } else {
                begin(epochEach ? next.producerId() : producerId, epochEach ? next.producerEpoch() : epoch);
            }
        });
    }

    private <R extends ApiMessage> void adding(ApiMessage request, Function<R, Short> error, Runnable then) {
        if (epochEach) {
            then.run();
        } else {
            step(anywhere, request, 3, error, added -> then.run());
        }
    }

    /** A late copy of its own InitProducerId, or a time-out, may fence it. Nothing else may go wrong. */
    private <R extends ApiMessage> void step(
            Consumer<IntConsumer> target, ApiMessage request, int version, Function<R, Short> error, Consumer<R> then) {
        client.<R>insist(target, request, version, error, response -> {
            Errors cause = Errors.forCode(error.apply(response));
            if (cause == Errors.NONE) {
                then.accept(response);
            } else {
                assertThat(cause).as(request.toString()).isIn(Errors.PRODUCER_FENCED, Errors.INVALID_PRODUCER_EPOCH);
                init();
            }
        });
    }
}
