package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.ChangeNode;
import io.braid.internal.protocol.message.CommitCheckpoint;
import io.braid.internal.protocol.message.CommitIndex;
import io.braid.internal.protocol.message.CreateConsumerGroupHome;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.DescribeLog;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.DropSpans;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.message.Leave;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.message.ListLogs;
import io.braid.internal.protocol.message.ListReplicas;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.LocateSegment;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.LookupTopics;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.NewDraft;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.message.Rebalance;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.ReleaseLanes;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.Resign;
import io.braid.internal.protocol.message.ResolveReplicas;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.message.SwapSegments;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.message.WatchStreams;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Answers requests for one term of leadership. What it knows beyond the replicated state ends with that term. */
final class Leader {
    private final CoordinatorConfig config;
    private final Loop loop;
    private final ClusterState state;
    private final Proposals proposals;
    private final Liveness liveness;
    private final Avoidance avoidance;
    private final Repair repair;
    private final Rebalancer rebalancer;
    private final LogLoads loads;
    private final Balancer balancer;
    private final LossFinder lossFinder;
    private final Health health;
    private final Queries queries;
    private final Watches watches;
    private final StreamWatches streamWatches;
    private final Departures departures;
    private final TransactionDesk transactions;
    private final AccountDesk accounts;
    private final LanePlacement lanePlacement;
    private final BackupPlacement backupPlacement;

    /** Who waits for each creation that has been proposed: a client sends a slow one again. */
    private final Map<RecentRequests.Key, List<Reply<CreateStreams.Result>>> creating = new HashMap<>();

    private Loop.Timer nextTick;

    Leader(
            CoordinatorConfig config,
            Loop loop,
            Peers peers,
            Consensus consensus,
            ClusterState state,
            LeaderGauges gauges) {
        this.config = config;
        this.loop = loop;
        this.state = state;
        this.proposals = new Proposals(loop, consensus);
        this.liveness = new Liveness(config, loop, state.nodes, peers, proposals, gauges.failovers);
        this.avoidance = new Avoidance(loop, state.nodes, liveness);
        this.repair = new Repair(loop, state, liveness, peers, proposals);
        this.rebalancer = new Rebalancer(state, liveness, avoidance, proposals);
        this.loads = new LogLoads(loop);
        this.balancer = new Balancer(config.autoBalance(), loop, state, liveness, loads, peers, proposals);
        this.lossFinder = new LossFinder(state.logs, liveness, repair);
        this.transactions = new TransactionDesk(loop, state, proposals, gauges.oldestTransactionMillis);
        this.accounts = new AccountDesk(loop, state, proposals);
        this.health = new Health(config, loop, state, liveness, avoidance, repair, loads);
        this.watches = new Watches(loop, state.nodes, proposals);
        this.streamWatches = new StreamWatches(loop, state);
        this.departures = new Departures(loop, state.logs, proposals);
        this.lanePlacement = new LanePlacement(state.nodes);
        this.backupPlacement = new BackupPlacement(state.nodes, liveness, avoidance, loop.random());
        this.queries = new Queries(config.clusterId(), state, backupPlacement);
        this.nextTick = loop.schedule(Liveness.TICK_NANOS, this::tick);
        repair.refresh(liveness.refresh());
    }

    <R> void answer(Request<R> request, Reply<R> reply) {
        try {
            dispatch(request, reply);
        } catch (Refused refused) {
            reply.fail(refused.failure());
        }
    }

    void onApplied(long token, List<Object> outcomes) {
        // A failover waits for these answers.
        watches.wakeChanged();
        transactions.onApplied();
        accounts.onApplied();
        repair.refresh(liveness.refresh());
        health.noteNewLogs();
        departures.releaseSettled();
        proposals.onApplied(token, outcomes);
        streamWatches.wakeChanged();
    }

    void resign(Failure notLeader) {
        nextTick.cancel();
        liveness.close();
        repair.close();
        balancer.resign(notLeader);
        proposals.resign(notLeader);
        watches.failAll(notLeader);
        streamWatches.failAll(notLeader);
        departures.failAll(notLeader);
        transactions.resign(notLeader);
        accounts.resign(notLeader);
    }

    private void tick() {
        nextTick = loop.schedule(Liveness.TICK_NANOS, this::tick);
        liveness.tick();
        repair.refresh(liveness.refresh());
        repair.tick();
        avoidance.tick();
        rebalancer.tick();
        loads.expire();
        balancer.tick();
        transactions.tick();
    }

    private void dispatch(Request<?> request, Reply<?> reply) {
        if (request instanceof Heartbeat heartbeat) {
            RequestChecks.check(heartbeat);
            Node node = state.nodes.running(new Run(heartbeat.nodeId(), heartbeat.incarnation()));
            liveness.pulse(node).onHeartbeat(heartbeat);
            loads.onHeartbeat(node, heartbeat);
            reply.to(heartbeat).ok(new Heartbeat.Result(node.drops));
        } else if (request instanceof Register register) {
            register(register, reply.to(register));
        } else if (request instanceof CreateStreams create) {
            RequestChecks.check(create);
            create(create, reply.to(create));
        } else if (request instanceof CreateConsumerGroupHome home) {
            create(
                    ConsumerGroupHome.creation(state.nodes, loop.random().nextLong()),
                    Reply.of(made -> reply.to(home).ok(Done.DONE), reply::fail));
        } else if (request instanceof AlterStream alter) {
            alter(alter, reply.to(alter));
        } else if (request instanceof WatchStreams watch) {
            RequestChecks.check(watch);
            streamWatches.watch(watch, reply.to(watch));
        } else if (request instanceof DeleteStreams delete) {
            RequestChecks.checkNames(delete.names());
            proposals.write(new Command.RemoveStreams(delete), reply);
        } else if (request instanceof NewProducer) {
            proposals.write(new Command.AllocateProducerId(), reply);
        } else if (request instanceof AdvanceLog advance) {
            advance(advance, reply.to(advance));
        } else if (request instanceof CommitCheckpoint checkpoint) {
            proposals.write(new Command.Checkpoint(checkpoint), reply);
        } else if (request instanceof WatchLogs watch) {
            watches.watch(watch, reply.to(watch));
        } else if (request instanceof LookupStreams lookup) {
            proposals.read(() -> queries.lookup(lookup), reply.to(lookup));
        } else if (request instanceof LookupTopics lookup) {
            proposals.read(() -> queries.lookup(lookup), reply.to(lookup));
        } else if (request instanceof ListStreams list) {
            proposals.read(() -> queries.list(list), reply.to(list));
        } else if (request instanceof ListLanes list) {
            proposals.read(() -> queries.list(list), reply.to(list));
        } else if (request instanceof DescribeLog describe) {
            proposals.read(() -> queries.describe(describe), reply.to(describe));
        } else if (request instanceof DescribeCluster describe) {
            proposals.read(() -> health.describe(describe.listener(), transactions.describe()), reply.to(describe));
        } else if (request instanceof ListLogs list) {
            proposals.read(() -> health.list(list), reply.to(list));
        } else if (request instanceof ResolveReplicas resolve) {
            resolve(resolve, reply.to(resolve));
        } else if (request instanceof ListReplicas list) {
            proposals.read(() -> queries.list(list), reply.to(list));
        } else if (request instanceof LocateSegment locate) {
            proposals.read(() -> queries.locate(locate), reply.to(locate));
        } else if (request instanceof Resign resign) {
            proposals.write(new Command.RaiseEpoch(resign.logId(), resign.epoch()), reply);
        } else if (request instanceof Leave leave) {
            departures.leave(leave, reply.to(leave));
        } else if (request instanceof AcceptLoss accept && accept.confirmed()) {
            proposals.write(lossFinder.find(), reply);
        } else if (request instanceof AcceptLoss accept) {
            proposals.read(() -> state.writeOffs.preview(lossFinder.find()), reply.to(accept));
        } else if (!transactions.answer(request, reply) && !accounts.answer(request, reply)) {
            dispatchUpkeep(request, reply);
        }
    }

    /** The requests that move logs, lanes and replicas, clean a log or index it. */
    private void dispatchUpkeep(Request<?> request, Reply<?> reply) {
        if (request instanceof Rebalance rebalance) {
            balancer.rebalance(reply.to(rebalance));
        } else if (request instanceof ChangeNode change) {
            if (change.action() == ChangeNode.Action.DRAIN && state.nodes.contains(change.nodeId())) {
                backupPlacement.requireRoomWithout(state.nodes.get(change.nodeId()));
            }
            proposals.write(new Command.Drain(change, config.voterIds().contains(change.nodeId())), reply);
        } else if (request instanceof ReleaseLanes release) {
            RequestChecks.check(release);
            proposals.write(new Command.Release(release), reply);
        } else if (request instanceof DropSpans drop) {
            RequestChecks.check(drop);
            proposals.write(new Command.RemoveSpans(drop), reply);
        } else if (request instanceof NewDraft draft) {
            Log log = state.logs.find(draft.logId());
            proposals.write(
                    new Command.AllocateDraft(draft, log == null ? new int[0] : backupPlacement.planDraft(log)), reply);
        } else if (request instanceof SwapSegments swap) {
            RequestChecks.check(swap);
            proposals.write(new Command.Swap(swap), reply);
        } else if (request instanceof CommitIndex commit) {
            RequestChecks.check(commit);
            proposals.write(new Command.ChangeIndex(commit), reply);
        } else {
            throw new Refused(ErrorCode.UNSUPPORTED, "A coordinator does not answer " + MessageType.of(request) + ".");
        }
    }

    private void register(Register request, Reply<Register.Result> reply) {
        RequestChecks.check(request, config.clusterId());
        if (state.nodes.contains(request.nodeId())) {
            Node node = state.nodes.get(request.nodeId());
            if (node.isRivalledBy(request) && !liveness.pulse(node).wasHeard()) {
                throw new Refused(
                        ErrorCode.UNAVAILABLE,
                        "It is not known yet whether node " + node.id() + " still runs on its former folder.");
            }
        }
        Register member = new Register(
                config.clusterId(),
                request.nodeId(),
                request.directoryId(),
                request.incarnation(),
                request.address(),
                request.rack(),
                request.roles(),
                request.sharedLogs(),
                request.expectedBackups(),
                request.heapBytes(),
                request.freeBytes(),
                request.loss(),
                request.listeners());
        proposals.write(
                new Command.RegisterNode(member),
                Reply.<Register.Result>of(
                        result -> {
                            // The same entry may have removed it.
                            if (state.nodes.contains(request.nodeId())) {
                                liveness.pulse(state.nodes.get(request.nodeId()))
                                        .onHeard();
                            }
                            reply.ok(result);
                        },
                        reply::fail));
    }

    private void create(CreateStreams request, Reply<CreateStreams.Result> reply) {
        RecentRequests.Key key = RecentRequests.Key.of(request);
        List<Reply<CreateStreams.Result>> waiting = creating.get(key);
        if (waiting != null) {
            waiting.add(reply);
            return;
        }
        Object firstOutcome = state.recentRequests.outcomeOf(key);
        if (firstOutcome != null) {
            Refused.deliver(firstOutcome, reply);
            return;
        }
        List<String> missing = health.missingMembers();
        if (!missing.isEmpty()) {
            throw new Refused(ErrorCode.UNAVAILABLE, "The cluster is still forming. " + String.join(" ", missing));
        }
        Command.AddStreams command = lanePlacement.plan(
                new CreateStreams(
                        request.requestId(), request.names(), withDefaults(request.spec()), request.skipExisting()),
                state.streamChanges.wantedBy(request).size());
        List<Reply<CreateStreams.Result>> replies = new ArrayList<>(List.of(reply));
        creating.put(key, replies);
        Consumer<Object> deliver = outcome -> {
            creating.remove(key);
            replies.forEach(each -> Refused.deliver(outcome, each));
        };
        proposals.write(command, lanePlacement.reserve(command, Reply.of(deliver, deliver::accept)));
    }

    private void alter(AlterStream request, Reply<StreamEntry> reply) {
        RequestChecks.check(request);
        PlacedStream stream = state.streams.find(request.streamId());
        if (stream == null
                || !stream.name.equals(request.name())
                || stream.spec.virtualLogs() > 0
                || request.streamlets() <= stream.spec.streamlets()) {
            proposals.write(new Command.Alter(request, new int[0], new int[0]), reply);
            return;
        }
        // The new lanes are placed as a stream of their own would be.
        StreamSpec spec = StreamChanges.specAfter(stream, request);
        StreamSpec added = spec.withStreamlets(spec.streamlets() - stream.spec.streamlets());
        Command.AddStreams plan = lanePlacement.plan(new CreateStreams(0, List.of(stream.name), added), 1);
        proposals.write(new Command.Alter(request, plan.brokerIds(), plan.slots()), lanePlacement.reserve(plan, reply));
    }

    private StreamSpec withDefaults(StreamSpec spec) {
        int replicas = spec.replicas() > 0
                ? spec.replicas()
                : Math.min(
                        StreamSpec.DEFAULT_REPLICAS,
                        state.nodes.staying(Role.BACKUP).size());
        int minReplicas =
                spec.minReplicas() > 0 ? spec.minReplicas() : Math.min(StreamSpec.DEFAULT_MIN_REPLICAS, replicas);
        RequestChecks.checkMinReplicas(minReplicas, replicas);
        return spec.withReplicas(replicas, minReplicas);
    }

    private void advance(AdvanceLog request, Reply<AdvanceLog.Result> reply) {
        RequestChecks.check(request);
        // Only applying may say FENCED, since this state can be stale.
        Log log = state.logs.find(request.logId());
        if (log != null && log.epoch == request.epoch()) {
            avoidance.onComplaint(log.broker, request.avoid());
        }
        proposals.write(
                new Command.Advance(request, log == null ? List.of() : backupPlacement.plan(log, request)), reply);
    }

    private void resolve(ResolveReplicas request, Reply<ResolveReplicas.Result> reply) {
        ResolveReplicas.Result result = queries.resolve(request);
        if (Arrays.stream(result.lengths()).allMatch(length -> length == VirtualSegment.OPEN)) {
            // A backup does nothing on "open", so this answer may be stale, and an idle cluster writes no entry.
            reply.ok(result);
        } else {
            proposals.read(() -> queries.resolve(request), reply);
        }
    }
}
