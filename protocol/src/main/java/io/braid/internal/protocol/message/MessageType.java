package io.braid.internal.protocol.message;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Every request, with its permanent number, the role that answers it, and who may send it. */
public enum MessageType {
    IDENTIFY(1, Identify.class, Identify.Result.class, null, Sender.ANYONE),
    PROBE(2, Probe.class, Done.class, null, Sender.NODE),

    CREATE_STREAMS(10, CreateStreams.class, CreateStreams.Result.class, Role.COORDINATOR, Sender.ANYONE),
    DELETE_STREAMS(11, DeleteStreams.class, Done.class, Role.COORDINATOR, Sender.ANYONE),
    LIST_STREAMS(12, ListStreams.class, ListStreams.Result.class, Role.COORDINATOR, Sender.ANYONE),
    LOOKUP_STREAMS(13, LookupStreams.class, LookupStreams.Result.class, Role.COORDINATOR, Sender.ANYONE),
    NEW_PRODUCER(14, NewProducer.class, NewProducer.Result.class, Role.COORDINATOR, Sender.ANYONE),
    DESCRIBE_CLUSTER(15, DescribeCluster.class, DescribeCluster.Result.class, Role.COORDINATOR, Sender.ANYONE),
    ACCEPT_LOSS(16, AcceptLoss.class, AcceptLoss.Result.class, Role.COORDINATOR, Sender.ANYONE),
    ALTER_STREAM(17, AlterStream.class, StreamEntry.class, Role.COORDINATOR, Sender.ANYONE),
    WATCH_STREAMS(18, WatchStreams.class, WatchStreams.Result.class, Role.COORDINATOR, Sender.ANYONE),
    CHANGE_NODE(19, ChangeNode.class, Done.class, Role.COORDINATOR, Sender.ANYONE),
    REBALANCE(20, Rebalance.class, Rebalance.Result.class, Role.COORDINATOR, Sender.ANYONE),
    CLAIM_TRANSACTIONAL_ID(21, ClaimTransactionalId.class, Done.class, Role.COORDINATOR, Sender.ANYONE),
    END_TRANSACTION(22, EndTransaction.class, EndTransaction.Result.class, Role.COORDINATOR, Sender.ANYONE),
    DECIDE_PREPARED(23, DecidePrepared.class, Done.class, Role.COORDINATOR, Sender.ANYONE),
    ABORT_TRANSACTIONS(24, AbortTransactions.class, AbortTransactions.Result.class, Role.COORDINATOR, Sender.ANYONE),
    LIST_TRANSACTIONS(25, ListTransactions.class, ListTransactions.Result.class, Role.COORDINATOR, Sender.ANYONE),
    CREATE_CONSUMER_GROUP_HOME(26, CreateConsumerGroupHome.class, Done.class, Role.COORDINATOR, Sender.ANYONE),
    LIST_LOGS(27, ListLogs.class, ListLogs.Result.class, Role.COORDINATOR, Sender.ANYONE),
    CHANGE_USER(28, ChangeUser.class, ChangeUser.Result.class, Role.COORDINATOR, Sender.ANYONE),
    LIST_USERS(29, ListUsers.class, ListUsers.Result.class, Role.COORDINATOR, Sender.ANYONE),

    REGISTER(30, Register.class, Register.Result.class, Role.COORDINATOR, Sender.NODE),
    HEARTBEAT(31, Heartbeat.class, Heartbeat.Result.class, Role.COORDINATOR, Sender.NODE),
    WATCH_LOGS(32, WatchLogs.class, WatchLogs.Result.class, Role.COORDINATOR, Sender.NODE),
    LIST_LANES(33, ListLanes.class, ListLanes.Result.class, Role.COORDINATOR, Sender.NODE),
    DESCRIBE_LOG(34, DescribeLog.class, DescribeLog.Result.class, Role.COORDINATOR, Sender.NODE),
    ADVANCE_LOG(35, AdvanceLog.class, AdvanceLog.Result.class, Role.COORDINATOR, Sender.NODE),
    COMMIT_CHECKPOINT(36, CommitCheckpoint.class, Done.class, Role.COORDINATOR, Sender.NODE),
    RESOLVE_REPLICAS(37, ResolveReplicas.class, ResolveReplicas.Result.class, Role.COORDINATOR, Sender.NODE),
    LIST_REPLICAS(38, ListReplicas.class, ListReplicas.Result.class, Role.COORDINATOR, Sender.NODE),
    LOCATE_SEGMENT(39, LocateSegment.class, LocateSegment.Result.class, Role.COORDINATOR, Sender.NODE),
    RESIGN(40, Resign.class, Done.class, Role.COORDINATOR, Sender.NODE),
    LEAVE(41, Leave.class, Done.class, Role.COORDINATOR, Sender.NODE),
    RELEASE_LANES(42, ReleaseLanes.class, ReleaseLanes.Result.class, Role.COORDINATOR, Sender.NODE),
    DROP_SPANS(43, DropSpans.class, DropSpans.Result.class, Role.COORDINATOR, Sender.NODE),
    NEW_DRAFT(44, NewDraft.class, NewDraft.Result.class, Role.COORDINATOR, Sender.NODE),
    SWAP_SEGMENTS(45, SwapSegments.class, SwapSegments.Result.class, Role.COORDINATOR, Sender.NODE),
    COMMIT_INDEX(46, CommitIndex.class, SwapSegments.Result.class, Role.COORDINATOR, Sender.NODE),
    ENLIST_LOG(47, EnlistLog.class, EnlistLog.Result.class, Role.COORDINATOR, Sender.NODE),
    WATCH_DECISIONS(48, WatchDecisions.class, WatchDecisions.Result.class, Role.COORDINATOR, Sender.NODE),
    CONFIRM_DECISIONS(49, ConfirmDecisions.class, Done.class, Role.COORDINATOR, Sender.NODE),
    LOOKUP_TOPICS(50, LookupTopics.class, LookupTopics.Result.class, Role.COORDINATOR, Sender.NODE),
    INIT_KAFKA_PRODUCER(51, InitKafkaProducer.class, KafkaProducerId.class, Role.COORDINATOR, Sender.NODE),
    JOIN_KAFKA_TRANSACTION(52, JoinKafkaTransaction.class, TransactionId.class, Role.COORDINATOR, Sender.NODE),
    END_KAFKA_TRANSACTION(53, EndKafkaTransaction.class, KafkaProducerId.class, Role.COORDINATOR, Sender.NODE),
    LIST_KAFKA_PRODUCERS(54, ListKafkaProducers.class, ListKafkaProducers.Result.class, Role.COORDINATOR, Sender.NODE),
    WATCH_ACCOUNTS(55, WatchAccounts.class, WatchAccounts.Result.class, Role.COORDINATOR, Sender.NODE),
    RESOLVE_NAMES(56, ResolveNames.class, ResolveNames.Result.class, Role.COORDINATOR, Sender.NODE),

    PRODUCE(60, Produce.class, Produce.Result.class, Role.BROKER, Sender.ANYONE),
    FETCH(61, Fetch.class, Fetch.Result.class, Role.BROKER, Sender.ANYONE),
    FIND_OFFSETS(62, FindOffsets.class, FindOffsets.Result.class, Role.BROKER, Sender.ANYONE),
    DESCRIBE_LANES(63, DescribeLanes.class, DescribeLanes.Result.class, Role.BROKER, Sender.ANYONE),
    TRIM_LANES(64, TrimLanes.class, FindOffsets.Result.class, Role.BROKER, Sender.ANYONE),
    LIST_GROUPS(65, ListGroups.class, ListGroups.Result.class, Role.BROKER, Sender.ANYONE),
    SHED_LANES(66, ShedLanes.class, ShedLanes.Result.class, Role.BROKER, Sender.NODE),
    FIND_TRANSACTION(67, FindTransaction.class, TransactionId.class, Role.BROKER, Sender.NODE),
    LIST_PRODUCERS(68, ListProducers.class, ListProducers.Result.class, Role.BROKER, Sender.NODE),
    LOCATE_CORES(69, LocateCores.class, LocateCores.Result.class, Role.BROKER, Sender.ANYONE),

    JOIN_CONSUMER_GROUP(70, JoinConsumerGroup.class, JoinConsumerGroup.Result.class, Role.BROKER, Sender.ANYONE),
    MEMBER_HEARTBEAT(71, MemberHeartbeat.class, MemberHeartbeat.Result.class, Role.BROKER, Sender.ANYONE),
    LEAVE_CONSUMER_GROUP(72, LeaveConsumerGroup.class, Done.class, Role.BROKER, Sender.ANYONE),
    COMMIT_OFFSETS(73, CommitOffsets.class, Done.class, Role.BROKER, Sender.ANYONE),
    DESCRIBE_CONSUMER_GROUP(
            74, DescribeConsumerGroup.class, DescribeConsumerGroup.Result.class, Role.BROKER, Sender.ANYONE),
    LIST_CONSUMER_GROUPS(75, ListConsumerGroups.class, ListConsumerGroups.Result.class, Role.BROKER, Sender.ANYONE),
    DELETE_CONSUMER_GROUP(76, DeleteConsumerGroup.class, Done.class, Role.BROKER, Sender.ANYONE),

    REPLICATE(80, Replicate.class, Done.class, Role.BACKUP, Sender.NODE),
    FENCE(81, Fence.class, Fence.Result.class, Role.BACKUP, Sender.NODE),
    AWAIT_SYNC(82, AwaitSync.class, Done.class, Role.BACKUP, Sender.NODE),
    READ_ENTRIES(83, ReadEntries.class, Done.class, Role.BACKUP, Sender.NODE),
    READ_LANE(84, ReadLane.class, ReadLane.Result.class, Role.BACKUP, Sender.NODE),
    RESTORE_REPLICA(85, RestoreReplica.class, RestoreReplica.Result.class, Role.BACKUP, Sender.NODE),
    LIST_ROWS(86, ListRows.class, ListRows.Result.class, Role.BACKUP, Sender.NODE),
    READ_RANGES(87, ReadRanges.class, Done.class, Role.BACKUP, Sender.NODE);

    /** Who may send a request. */
    public enum Sender {
        ANYONE,
        NODE
    }

    private static final Map<Integer, MessageType> BY_CODE =
            Arrays.stream(values()).collect(Collectors.toMap(MessageType::code, Function.identity()));
    private static final Map<Class<?>, MessageType> BY_CLASS =
            Arrays.stream(values()).collect(Collectors.toMap(MessageType::requestClass, Function.identity()));

    private final int code;
    private final Class<? extends Request<?>> requestClass;
    private final Class<?> responseClass;
    private final @Nullable Role role;
    private final Sender sender;

    <R> MessageType(
            int code,
            Class<? extends Request<R>> requestClass,
            Class<R> responseClass,
            @Nullable Role role,
            Sender sender) {
        this.code = code;
        this.requestClass = requestClass;
        this.responseClass = responseClass;
        this.role = role;
        this.sender = sender;
    }

    public static @Nullable MessageType of(int code) {
        return BY_CODE.get(code);
    }

    public static MessageType of(Request<?> request) {
        return requireNonNull(BY_CLASS.get(request.getClass()));
    }

    public int code() {
        return code;
    }

    public Class<? extends Request<?>> requestClass() {
        return requestClass;
    }

    public Class<?> responseClass() {
        return responseClass;
    }

    /** Null when every node answers for itself. */
    public @Nullable Role role() {
        return role;
    }

    public Sender sender() {
        return sender;
    }
}
