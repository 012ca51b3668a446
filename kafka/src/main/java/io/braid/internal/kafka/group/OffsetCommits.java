package io.braid.internal.kafka.group;

import static java.util.Objects.requireNonNullElse;

import io.braid.internal.kafka.cluster.Routes;
import io.braid.internal.kafka.cluster.Topic;
import io.braid.internal.kafka.transaction.Producers;
import io.braid.internal.kafka.wire.Call;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.JoinKafkaTransaction;
import io.braid.internal.protocol.message.KafkaProducerId;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.Message;
import org.apache.kafka.common.requests.OffsetCommitRequest;
import org.apache.kafka.common.requests.TxnOffsetCommitRequest;

/** Commits offsets, at once or with a transaction. They go by lane id, so each topic is looked up anew. */
public final class OffsetCommits {
    private static final short FIRST_WITH_MEMBER_EPOCHS = 9;
    private static final short FIRST_WITH_IMPLICIT_ADDS = 5;
    private static final short FIRST_WITH_GROUP_ERRORS = 6;

    private final Routes routes;
    private final Home home;

    public OffsetCommits(Routes routes, Home home) {
        this.routes = routes;
        this.home = home;
    }

    public void commit(Call call, OffsetCommitRequest request) {
        OffsetCommitRequestData data = request.data();
        OffsetCommitResponseData response = new OffsetCommitResponseData();
        List<Commit> commits = new ArrayList<>();
        for (OffsetCommitRequestData.OffsetCommitRequestTopic topic : data.topics()) {
            OffsetCommitResponseData.OffsetCommitResponseTopic answers =
                    new OffsetCommitResponseData.OffsetCommitResponseTopic()
                            .setName(topic.name())
                            .setTopicId(topic.topicId());
            response.topics().add(answers);
            for (OffsetCommitRequestData.OffsetCommitRequestPartition each : topic.partitions()) {
                OffsetCommitResponseData.OffsetCommitResponsePartition answer =
                        new OffsetCommitResponseData.OffsetCommitResponsePartition()
                                .setPartitionIndex(each.partitionIndex());
                answers.partitions().add(answer);
                commits.add(new Commit(
                        Topic.of(topic.name(), topic.topicId()),
                        each.partitionIndex(),
                        each.committedOffset(),
                        each.committedLeaderEpoch(),
                        each.committedMetadata(),
                        call.allowed(Grant.Action.READ, Grant.Kind.STREAM),
                        answer::setErrorCode));
            }
        }
        Group.Committer committer = new Group.Committer(
                data.memberId(),
                requireNonNullElse(data.groupInstanceId(), ""),
                data.generationIdOrMemberEpoch(),
                false);
        Consumer<Errors> finish = finishing(call, response, commits, call.version() >= FIRST_WITH_MEMBER_EPOCHS);
        routes.followAfreshIfPossible(
                commits,
                () -> write(call, data.groupId(), committer, commits, CommitOffsets.NO_TRANSACTION, finish),
                failure -> call.fail(Errors.COORDINATOR_LOAD_IN_PROGRESS));
    }

    public void commitInTransaction(Call call, TxnOffsetCommitRequest request) {
        TxnOffsetCommitRequestData data = request.data();
        if (!Producers.admit(call, data.transactionalId())) {
            return;
        }
        if (!call.seen(Grant.Kind.CONSUMER_GROUP).test(data.groupId())) {
            call.fail(Errors.GROUP_AUTHORIZATION_FAILED);
            return;
        }
        TxnOffsetCommitResponseData response = new TxnOffsetCommitResponseData();
        List<Commit> commits = new ArrayList<>();
        for (TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic topic : data.topics()) {
            TxnOffsetCommitResponseData.TxnOffsetCommitResponseTopic answers =
                    new TxnOffsetCommitResponseData.TxnOffsetCommitResponseTopic()
                            .setName(topic.name())
                            .setTopicId(topic.topicId());
            response.topics().add(answers);
            for (TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition each : topic.partitions()) {
                TxnOffsetCommitResponseData.TxnOffsetCommitResponsePartition answer =
                        new TxnOffsetCommitResponseData.TxnOffsetCommitResponsePartition()
                                .setPartitionIndex(each.partitionIndex());
                answers.partitions().add(answer);
                commits.add(new Commit(
                        Topic.of(topic.name(), topic.topicId()),
                        each.partitionIndex(),
                        each.committedOffset(),
                        each.committedLeaderEpoch(),
                        each.committedMetadata(),
                        call.allowed(Grant.Action.READ, Grant.Kind.STREAM),
                        answer::setErrorCode));
            }
        }
        Group.Committer committer = new Group.Committer(
                data.memberId(),
                requireNonNullElse(data.groupInstanceId(), ""),
                data.generationIdOrMemberEpoch(),
                true);
        Consumer<Errors> finish = finishing(call, response, commits, call.version() >= FIRST_WITH_GROUP_ERRORS);
        JoinKafkaTransaction join = new JoinKafkaTransaction(
                new KafkaProducerId(data.transactionalId(), data.producerId(), data.producerEpoch()),
                call.version() >= FIRST_WITH_IMPLICIT_ADDS,
                new long[] {JoinKafkaTransaction.OFFSETS});
        routes.followAfresh(
                commits,
                () -> routes.cluster()
                        .ask(
                                join,
                                transaction -> write(call, data.groupId(), committer, commits, transaction, finish),
                                failure -> finish.accept(Producers.errorOf(failure, false))),
                failure -> call.fail(Errors.COORDINATOR_LOAD_IN_PROGRESS));
    }

    private static Consumer<Errors> finishing(
            Call call, Message response, List<Commit> commits, boolean knowsNewerErrors) {
        return error -> {
            boolean newer = error == Errors.GROUP_ID_NOT_FOUND || error == Errors.STALE_MEMBER_EPOCH;
            commits.forEach(commit -> commit.report(newer && !knowsNewerErrors ? Errors.ILLEGAL_GENERATION : error));
            call.respond(response);
        };
    }

    /** The member is checked at the moment of writing, since a transaction may have had to wait until then. */
    private void write(
            Call call,
            String name,
            Group.Committer committer,
            List<Commit> commits,
            TransactionId transaction,
            Consumer<Errors> finish) {
        List<OffsetRange> ranges = new ArrayList<>();
        for (Commit commit : commits) {
            if (commit.check()) {
                ranges.add(commit.range());
            }
        }
        home.<Errors>visit(
                call.seen(Grant.Kind.CONSUMER_GROUP),
                name,
                (groups, reply) -> groups.lodging()
                        .within(
                                transaction,
                                name,
                                () -> {
                                    Errors fault = fault(groups, name, committer, ranges);
                                    Failure failure = fault == Errors.NONE
                                            ? groups.lodging().set(name, ranges, transaction)
                                            : null;
                                    if (failure == null) {
                                        reply.ok(fault);
                                    } else {
                                        reply.fail(failure);
                                    }
                                },
                                Reply.of(late -> reply.ok(Errors.INVALID_TXN_STATE), reply::fail)),
                finish,
                finish);
    }

    private static Errors fault(KafkaGroups groups, String name, Group.Committer committer, List<OffsetRange> ranges) {
        Group group = groups.get(name);
        if (group != null) {
            return group.commitFault(committer, ranges);
        }
        if (committer.epoch() < 0 && !groups.lodging().hasNativeMembers(name)) {
            return Errors.NONE;
        }
        return groups.exists(name) ? Errors.UNKNOWN_MEMBER_ID : Errors.GROUP_ID_NOT_FOUND;
    }
}
