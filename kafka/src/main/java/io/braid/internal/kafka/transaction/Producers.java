package io.braid.internal.kafka.transaction;

import io.braid.internal.kafka.cluster.Cluster;
import io.braid.internal.kafka.cluster.Leads;
import io.braid.internal.kafka.cluster.Partition;
import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.EndKafkaTransaction;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.InitKafkaProducer;
import io.braid.internal.protocol.message.JoinKafkaTransaction;
import io.braid.internal.protocol.message.KafkaProducerId;
import io.braid.internal.protocol.message.NewProducer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddOffsetsToTxnResponseData;
import org.apache.kafka.common.message.AddPartitionsToTxnRequestData;
import org.apache.kafka.common.message.AddPartitionsToTxnResponseData;
import org.apache.kafka.common.message.EndTxnRequestData;
import org.apache.kafka.common.message.EndTxnResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AddOffsetsToTxnRequest;
import org.apache.kafka.common.requests.AddPartitionsToTxnRequest;
import org.apache.kafka.common.requests.AddPartitionsToTxnResponse;
import org.apache.kafka.common.requests.EndTxnRequest;
import org.apache.kafka.common.requests.InitProducerIdRequest;

/** Passes a producer's requests about its id and its transactions on to the coordinator. */
public final class Producers {
    private static final short FIRST_ENDING_EPOCHS = 5;

    private final Routes routes;
    private final Cluster cluster;

    public Producers(Routes routes) {
        this.routes = routes;
        this.cluster = routes.cluster();
    }

    /** For the requests that are sent to a transaction's coordinator. */
    public static Errors errorOf(Failure failure, boolean knowsFenced) {
        return switch (failure.error()) {
            case PRODUCER_FENCED, TRANSACTION_ABORTED ->
                knowsFenced ? Errors.PRODUCER_FENCED : Errors.INVALID_PRODUCER_EPOCH;
            case UNKNOWN_PRODUCER -> Errors.INVALID_PRODUCER_ID_MAPPING;
            case NO_TRANSACTION -> Errors.INVALID_TXN_STATE;
            case TRANSACTION_ENDING -> Errors.CONCURRENT_TRANSACTIONS;
            case LIMIT_EXCEEDED -> Errors.POLICY_VIOLATION;
            default -> failure.retriable() ? Errors.COORDINATOR_NOT_AVAILABLE : Errors.INVALID_REQUEST;
        };
    }

    public static boolean mayUse(Call call, String transactionalId) {
        return call.allowed(Grant.Action.WRITE, Grant.Kind.TRANSACTIONAL_ID).test(transactionalId);
    }

    /** Returns false, having ended the call, unless its user may use the id. */
    public static boolean admit(Call call, String transactionalId) {
        boolean allowed = mayUse(call, transactionalId);
        if (!allowed) {
            call.fail(Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED);
        }
        return allowed;
    }

    public void init(Call call, InitProducerIdRequest request) {
        InitProducerIdRequestData data = request.data();
        String id = data.transactionalId();
        Consumer<Failure> onFailure = failure -> call.fail(errorOf(failure, call.version() >= 4));
        if (id == null ? !call.permits().mayProduce() : !mayUse(call, id)) {
            call.fail(id == null ? Errors.CLUSTER_AUTHORIZATION_FAILED : Errors.TRANSACTIONAL_ID_AUTHORIZATION_FAILED);
        } else if ((data.producerId() < 0) != (data.producerEpoch() < 0)) {
            call.fail(Errors.INVALID_REQUEST);
        } else if (id == null) {
            cluster.ask(
                    new NewProducer(),
                    result -> call.respond(new InitProducerIdResponseData().setProducerId(result.producerId())),
                    onFailure);
        } else if (data.transactionTimeoutMs() <= 0
                || data.transactionTimeoutMs() > ClaimTransactionalId.LONGEST_TIMEOUT.toMillis()) {
            call.fail(Errors.INVALID_TRANSACTION_TIMEOUT);
        } else {
            cluster.ask(
                    new InitKafkaProducer(
                            new KafkaProducerId(
                                    id, Math.max(KafkaProducerId.NONE, data.producerId()), data.producerEpoch()),
                            Math.max(data.transactionTimeoutMs(), ClaimTransactionalId.SHORTEST_TIMEOUT.toMillis())),
                    producer -> call.respond(new InitProducerIdResponseData()
                            .setProducerId(producer.producerId())
                            .setProducerEpoch((short) producer.epoch())),
                    onFailure);
        }
    }

    public void addPartitions(Call call, AddPartitionsToTxnRequest request) {
        AddPartitionsToTxnRequestData data = request.data();
        if (!admit(call, data.v3AndBelowTransactionalId())) {
            return;
        }
        List<Partition> partitions = new ArrayList<>();
        data.v3AndBelowTopics()
                .forEach(topic -> topic.partitions()
                        .forEach(index -> partitions.add(new Partition(
                                Topic.named(topic.name()),
                                index,
                                call.allowed(Grant.Action.WRITE, Grant.Kind.STREAM)))));
        Consumer<Failure> onFailure = failure -> call.fail(errorOf(failure, call.version() >= 2));
        routes.follow(
                partitions,
                () -> {
                    if (!partitions.stream().allMatch(Partition::isSound)) {
                        call.respond(added(partitions, Errors.OPERATION_NOT_ATTEMPTED));
                        return;
                    }
                    KafkaProducerId producer = new KafkaProducerId(
                            data.v3AndBelowTransactionalId(),
                            data.v3AndBelowProducerId(),
                            data.v3AndBelowProducerEpoch());
                    cluster.ask(
                            new JoinKafkaTransaction(producer, true, Leads.laneIds(partitions)),
                            transaction -> call.respond(added(partitions, Errors.NONE)),
                            onFailure);
                },
                onFailure);
    }

    public void addOffsets(Call call, AddOffsetsToTxnRequest request) {
        AddOffsetsToTxnRequestData data = request.data();
        if (!admit(call, data.transactionalId())) {
            return;
        }
        if (!call.seen(Grant.Kind.CONSUMER_GROUP).test(data.groupId())) {
            call.fail(Errors.GROUP_AUTHORIZATION_FAILED);
            return;
        }
        cluster.ask(
                new JoinKafkaTransaction(
                        new KafkaProducerId(data.transactionalId(), data.producerId(), data.producerEpoch()),
                        true,
                        new long[] {JoinKafkaTransaction.OFFSETS}),
                transaction -> call.respond(new AddOffsetsToTxnResponseData()),
                failure -> call.fail(errorOf(failure, call.version() >= 2)));
    }

    /** Where the epoch does not name the transaction, its number is read first: the command may be sent twice. */
    public void end(Call call, EndTxnRequest request) {
        EndTxnRequestData data = request.data();
        if (!admit(call, data.transactionalId())) {
            return;
        }
        KafkaProducerId producer = new KafkaProducerId(data.transactionalId(), data.producerId(), data.producerEpoch());
        Consumer<Failure> onFailure = failure -> call.fail(errorOf(failure, call.version() >= 2));
        LongConsumer end = number -> cluster.ask(
                new EndKafkaTransaction(producer, number, data.committed()),
                next -> call.respond(new EndTxnResponseData()
                        .setProducerId(next.producerId())
                        .setProducerEpoch((short) next.epoch())),
                onFailure);
        if (call.version() >= FIRST_ENDING_EPOCHS) {
            end.accept(EndKafkaTransaction.IN_EPOCH);
            return;
        }
        cluster.ask(
                new JoinKafkaTransaction(producer, false, new long[0]), open -> end.accept(open.number()), failure -> {
                    if (failure.retriable()) {
                        onFailure.accept(failure);
                    } else {
                        // It may be a repeat, which needs no open transaction.
                        end.accept(0);
                    }
                });
    }

    private static AddPartitionsToTxnResponseData added(List<Partition> partitions, Errors ofSound) {
        Map<TopicPartition, Errors> errors = new LinkedHashMap<>();
        partitions.forEach(partition -> errors.put(
                new TopicPartition(partition.topic().name(), partition.index()),
                partition.isSound() ? ofSound : partition.error()));
        return new AddPartitionsToTxnResponseData()
                .setResultsByTopicV3AndBelow(AddPartitionsToTxnResponse.resultForTransaction("", errors)
                        .topicResults());
    }
}
