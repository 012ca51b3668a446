package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.NewProducer;

/** Everything that the voters replicate. Only commands change it, and equal commands give equal states. */
final class ClusterState {
    final Counters counters;
    final Nodes nodes = new Nodes();
    final Logs logs;
    final Segments segments;
    final Streams streams;
    final StreamChanges streamChanges;
    final WriteOffs writeOffs;
    final Transactors transactors;
    final Transactions transactions;
    final KafkaTransactions kafkaTransactions;
    final Accounts accounts = new Accounts();
    final RecentRequests recentRequests = new RecentRequests();

    private final Membership membership;
    private final Replicas replicas;
    private final Homes homes;
    private final Drains drains;
    private final Spans spans;
    private final Drafts drafts;
    private final TransactionChanges transactionChanges;

    ClusterState() {
        this(new Counters());
    }

    ClusterState(Counters counters) {
        this.counters = counters;
        this.segments = new Segments(counters, nodes);
        this.logs = new Logs(counters, nodes, segments);
        this.streams = new Streams(counters, logs);
        this.streamChanges = new StreamChanges(counters, nodes, logs, streams);
        this.spans = new Spans(counters, logs, streams);
        this.drafts = new Drafts(counters, nodes, logs, segments);
        this.writeOffs = new WriteOffs(counters, segments);
        this.membership = new Membership(counters, nodes, logs, segments);
        this.replicas = new Replicas(nodes, segments);
        this.homes = new Homes(nodes, logs);
        this.drains = new Drains(nodes, logs, membership);
        this.transactors = new Transactors(counters);
        this.transactions = new Transactions(logs);
        this.transactionChanges = new TransactionChanges(counters, logs, transactors, transactions);
        this.kafkaTransactions = new KafkaTransactions(counters, transactors, transactions, transactionChanges);
    }

    /** Returns the response to the command's request, or a {@link io.braid.internal.protocol.message.Failure}. */
    Object apply(Command command) {
        return Refused.outcomeOf(() -> carryOut(command));
    }

    private Object carryOut(Command command) {
        if (command instanceof Command.RegisterNode register) {
            return membership.register(register.request());
        } else if (command instanceof Command.AllocateProducerId) {
            return new NewProducer.Result(++counters.lastProducerId);
        } else if (command instanceof Command.AddStreams add) {
            return recentRequests.once(RecentRequests.Key.of(add.request()), () -> streamChanges.add(add));
        } else if (command instanceof Command.RemoveStreams remove) {
            DeleteStreams request = remove.request();
            return recentRequests.once(RecentRequests.Key.of(request), () -> streams.remove(request.names()));
        } else if (command instanceof Command.Advance advance) {
            AdvanceLog request = advance.request();
            return segments.advance(logs.owned(request.logId(), request.epoch()), advance);
        } else if (command instanceof Command.Checkpoint checkpoint) {
            return logs.commitCheckpoint(checkpoint.request());
        } else if (command instanceof Command.MarkDown down) {
            return membership.markDown(down.run());
        } else if (command instanceof Command.Report report) {
            return membership.report(report);
        } else if (command instanceof Command.MarkLeaving leaving) {
            return membership.leave(leaving.run());
        } else if (command instanceof Command.RaiseEpoch raise) {
            logs.owned(raise.logId(), raise.epoch()).raiseEpoch();
            return Done.DONE;
        } else if (command instanceof Command.MoveHome move) {
            return logs.moveHome(move);
        } else if (command instanceof Command.Rehome rehome) {
            return homes.rehome(rehome);
        } else if (command instanceof Command.OpenLog open) {
            return homes.open(open.slot());
        } else if (command instanceof Command.Drain drain) {
            return drains.apply(drain);
        } else if (command instanceof Command.RetirePoorlySpread retire) {
            return logs.retirePoorlySpread(retire);
        } else if (command instanceof Command.AddReplica add) {
            return replicas.add(add);
        } else if (command instanceof Command.VerifyReplica verify) {
            return replicas.verify(verify);
        } else if (command instanceof Command.TrimReplicas trim) {
            return replicas.trim(trim);
        } else if (command instanceof Command.Alter alter) {
            return streamChanges.alter(alter);
        } else if (command instanceof Command.Release release) {
            return spans.release(release.request());
        } else if (command instanceof Command.RemoveSpans remove) {
            return spans.drop(remove.request());
        } else if (command instanceof Command.AllocateDraft allocate) {
            return drafts.allocate(allocate);
        } else if (command instanceof Command.Swap swap) {
            return drafts.swap(swap.request());
        } else if (command instanceof Command.ChangeIndex change) {
            return drafts.commit(change.request());
        } else if (command instanceof Command.DropRuns drop) {
            return drafts.dropRuns(drop);
        } else if (command instanceof Command.OfTransactions change) {
            return transactionChanges.apply(change);
        } else if (command instanceof Command.OfKafkaProducers change) {
            return kafkaTransactions.apply(change);
        } else if (command instanceof Command.SetUser set) {
            return accounts.change(set.request());
        }
        return writeOffs.apply((Command.WriteOff) command);
    }
}
