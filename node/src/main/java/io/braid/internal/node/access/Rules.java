package io.braid.internal.node.access;

import static io.braid.internal.protocol.message.Grant.Action.ADMIN;
import static io.braid.internal.protocol.message.Grant.Action.CREATE;
import static io.braid.internal.protocol.message.Grant.Action.READ;
import static io.braid.internal.protocol.message.Grant.Action.WRITE;
import static io.braid.internal.protocol.message.Grant.Kind.CLUSTER;
import static io.braid.internal.protocol.message.Grant.Kind.CONSUMER_GROUP;
import static io.braid.internal.protocol.message.Grant.Kind.STREAM;
import static io.braid.internal.protocol.message.Grant.Kind.TRANSACTIONAL_ID;

import io.braid.internal.protocol.message.AbortTransactions;
import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.ChangeNode;
import io.braid.internal.protocol.message.ChangeUser;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.CreateConsumerGroupHome;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DecidePrepared;
import io.braid.internal.protocol.message.DeleteConsumerGroup;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.DescribeConsumerGroup;
import io.braid.internal.protocol.message.DescribeLanes;
import io.braid.internal.protocol.message.EndTransaction;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Grant;
import io.braid.internal.protocol.message.Identify;
import io.braid.internal.protocol.message.JoinConsumerGroup;
import io.braid.internal.protocol.message.LeaveConsumerGroup;
import io.braid.internal.protocol.message.ListConsumerGroups;
import io.braid.internal.protocol.message.ListGroups;
import io.braid.internal.protocol.message.ListLogs;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.ListTransactions;
import io.braid.internal.protocol.message.ListUsers;
import io.braid.internal.protocol.message.LocateCores;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Rebalance;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.TrimLanes;
import io.braid.internal.protocol.message.WatchStreams;
import io.netty.buffer.ByteBuf;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The permission that each native request needs. A request that has no rule is refused. */
final class Rules {
    private interface Rule<Q, R> {
        Verdict<R> judge(Check check, Q request, ByteBuf payload);
    }

    private static final Map<Class<?>, Rule<?, ?>> BY_REQUEST = new HashMap<>();

    static {
        need(Identify.class, (check, request) -> null);
        forStreams();
        forLanes();
        forConsumerGroups();
        forTransactions();
        onCluster(DescribeCluster.class, READ);
        onCluster(ListLogs.class, READ);
        onCluster(AcceptLoss.class, ADMIN);
        onCluster(ChangeNode.class, ADMIN);
        onCluster(Rebalance.class, ADMIN);
        onCluster(ChangeUser.class, ADMIN);
        onCluster(ListUsers.class, ADMIN);
    }

    private Rules() {}

    @SuppressWarnings("unchecked") // Each rule is filed under the class of its request.
    static <R> Verdict<R> judge(Check check, Request<R> request, ByteBuf payload) {
        Rule<Request<R>, R> rule = (Rule<Request<R>, R>) BY_REQUEST.get(request.getClass());
        return rule != null
                ? rule.judge(check, request, payload)
                : Verdict.refused(
                        ErrorCode.UNSUPPORTED.because("No rule lets a user send " + MessageType.of(request) + "."));
    }

    private static void forStreams() {
        need(CreateStreams.class, (check, request) -> check.onStreams(CREATE, request.names()));
        need(DeleteStreams.class, (check, request) -> check.onStreams(ADMIN, request.names()));
        need(AlterStream.class, Rules::alter);
        screen(ListStreams.class, ListingScreens::streams);
        screen(LookupStreams.class, ListingScreens::lookup);
        screen(WatchStreams.class, ListingScreens::changes);
    }

    private static void forLanes() {
        need(
                NewProducer.class,
                (check, request) -> check.user().permits().mayProduce()
                        ? null
                        : check.user().lacks("the permission write on any stream"));
        BY_REQUEST.put(Produce.class, (Rule<Produce, Produce.Result>) ProduceScreen::judge);
        screen(Fetch.class, LaneScreens::fetch);
        screen(
                FindOffsets.class,
                (check, request) -> LaneScreens.all(
                        check,
                        null,
                        request.laneIds(),
                        ids -> new FindOffsets(request.logId(), ids, request.timestamp())));
        screen(
                DescribeLanes.class,
                (check, request) -> LaneScreens.all(
                        check, null, request.laneIds(), ids -> new DescribeLanes(request.logId(), ids)));
        screen(
                TrimLanes.class,
                (check, request) -> LaneScreens.all(
                        check,
                        ADMIN,
                        request.laneIds(),
                        ids -> new TrimLanes(request.logId(), ids, request.offsets())));
        need(
                LocateCores.class,
                (check, request) ->
                        check.seen(STREAM).isEmpty() ? check.user().lacks("any permission on streams") : null);
        need(ListGroups.class, (check, request) -> check.onLane(null, request.laneId()));
    }

    private static void forConsumerGroups() {
        need(
                CreateConsumerGroupHome.class,
                (check, request) -> check.seen(CONSUMER_GROUP).isEmpty()
                        ? check.user().lacks("any permission on consumer groups")
                        : null);
        need(JoinConsumerGroup.class, (check, request) -> check.on(CONSUMER_GROUP, READ, request.consumerGroup()));
        need(MemberHeartbeat.class, (check, request) -> check.on(CONSUMER_GROUP, READ, request.consumerGroup()));
        need(LeaveConsumerGroup.class, (check, request) -> check.on(CONSUMER_GROUP, READ, request.consumerGroup()));
        need(DeleteConsumerGroup.class, (check, request) -> check.on(CONSUMER_GROUP, ADMIN, request.consumerGroup()));
        need(CommitOffsets.class, Rules::commit);
        screen(DescribeConsumerGroup.class, ListingScreens::consumerGroup);
        screen(ListConsumerGroups.class, ListingScreens::consumerGroups);
    }

    private static void forTransactions() {
        need(
                ClaimTransactionalId.class,
                (check, request) -> check.on(TRANSACTIONAL_ID, WRITE, request.transactionalId()));
        need(
                EndTransaction.class,
                (check, request) -> check.onProducer(request.transaction().producerId()));
        need(DecidePrepared.class, (check, request) -> check.onPrepared(request.serial()));
        need(
                AbortTransactions.class,
                (check, request) ->
                        check.user().permits().to(WRITE, TRANSACTIONAL_ID).covers(request.prefix())
                                ? null
                                : check.user().lacks("the permission write on that whole prefix of transactional ids"));
        screen(ListTransactions.class, ListingScreens::transactions);
    }

    /** Whoever may create and fill a stream may also end it, which is how an object is stored. */
    private static @Nullable Failure alter(Check check, AlterStream request) {
        int keep = AlterStream.KEEP;
        boolean endsOwn = request.equals(new AlterStream(request.name(), request.streamId(), keep, keep, keep, true))
                && check.on(STREAM, CREATE, request.name()) == null
                && check.on(STREAM, WRITE, request.name()) == null;
        return endsOwn ? null : check.on(STREAM, ADMIN, request.name());
    }

    /** Either permission on a consumer group lets a user commit to it. */
    private static @Nullable Failure commit(Check check, CommitOffsets request) {
        Failure refusal = check.on(CONSUMER_GROUP, null, request.consumerGroup());
        for (OffsetRange range : request.ranges()) {
            Failure onLane = refusal != null ? null : check.onLane(READ, range.laneId());
            // A member may still commit for a stream that has just been deleted.
            refusal = onLane == null || onLane.is(ErrorCode.UNKNOWN_LANE) ? refusal : onLane;
        }
        return refusal != null || request.transaction().equals(CommitOffsets.NO_TRANSACTION)
                ? refusal
                : check.onProducer(request.transaction().producerId());
    }

    private static <R, Q extends Request<R>> void onCluster(Class<Q> type, Grant.Action action) {
        need(type, (check, request) -> check.on(CLUSTER, action, ""));
    }

    /** For a request that is allowed or refused as a whole. */
    private static <R, Q extends Request<R>> void need(Class<Q> type, BiFunction<Check, Q, @Nullable Failure> refusal) {
        screen(type, (check, request) -> Verdict.of(request, refusal.apply(check, request)));
    }

    private static <R, Q extends Request<R>> void screen(Class<Q> type, BiFunction<Check, Q, Verdict<R>> screen) {
        BY_REQUEST.put(type, (Rule<Q, R>) (check, request, payload) -> screen.apply(check, request));
    }
}
