package io.braid.internal.broker.consumergroup;

import io.braid.internal.broker.chore.Chore;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.OpenTransactions;
import io.braid.internal.broker.log.DecisionFollower;
import io.braid.internal.broker.log.Enlistments;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.broker.offsets.GroupStore;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.DeleteConsumerGroup;
import io.braid.internal.protocol.message.DescribeConsumerGroup;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.JoinConsumerGroup;
import io.braid.internal.protocol.message.LeaveConsumerGroup;
import io.braid.internal.protocol.message.ListConsumerGroups;
import io.braid.internal.protocol.message.MemberHeartbeat;
import io.braid.internal.protocol.rpc.Reply;

/** Answers for the consumer groups of one log. */
public final class ConsumerGroups {
    private final Journal journal;
    private final Rosters rosters;
    private final Commits commits;
    private final Listings listings;
    private final Lodging lodging;
    private final DecisionFollower decisions;

    public ConsumerGroups(
            Tenure tenure,
            VirtualLog log,
            GroupStore store,
            OpenTransactions transactions,
            Enlistments enlistments,
            DecisionFollower decisions,
            Guests.Factory factory) {
        this.journal = new Journal(tenure, log, store);
        this.rosters = new Rosters(journal);
        this.commits = new Commits(journal, rosters, transactions, enlistments);
        this.decisions = decisions;
        this.lodging = new Lodging(journal, rosters, commits, decisions, factory);
        this.listings = new Listings(store, rosters, lodging);
        lodging.start();
    }

    public Chore newSweeper() {
        return new GroupSweeper(journal, rosters, listings);
    }

    public <R> void answer(ConsumerGroupRequest<R> request, Reply<R> asker) {
        String fault = GroupChecks.fault(request);
        if (fault != null) {
            asker.fail(ErrorCode.INVALID_REQUEST.because(fault));
            return;
        }
        Reply<R> reply = journal.confirming(asker);
        if (request instanceof MemberHeartbeat beat) {
            rosters.heartbeat(beat, reply.to(beat));
        } else if (request instanceof CommitOffsets commit) {
            commits.commit(commit, reply.to(commit));
        } else if (request instanceof JoinConsumerGroup join) {
            rosters.join(join, reply.to(join));
        } else if (request instanceof LeaveConsumerGroup leave) {
            rosters.leave(leave, reply.to(leave));
        } else if (request instanceof ListConsumerGroups list) {
            reply.to(list).ok(listings.namesAfter(list.after()));
        } else if (request instanceof DescribeConsumerGroup describe) {
            decisions.catchUp(Reply.of(done -> reply.to(describe).ok(listings.describe(describe)), reply::fail));
        } else if (request instanceof DeleteConsumerGroup delete) {
            decisions.catchUp(Reply.of(done -> commits.delete(delete, reply.to(delete)), reply::fail));
        } else {
            lodging.guests().answer(request, reply);
        }
    }
}
