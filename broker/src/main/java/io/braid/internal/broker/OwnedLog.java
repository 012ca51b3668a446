package io.braid.internal.broker;

import io.braid.internal.broker.chore.Chores;
import io.braid.internal.broker.clean.Cleaner;
import io.braid.internal.broker.clean.Expirer;
import io.braid.internal.broker.clean.Tallies;
import io.braid.internal.broker.consumergroup.ConsumerGroups;
import io.braid.internal.broker.consumergroup.Guests;
import io.braid.internal.broker.core.Core;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.index.Index;
import io.braid.internal.broker.index.Indexer;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.log.Appender;
import io.braid.internal.broker.log.Checkpointer;
import io.braid.internal.broker.log.DecisionFollower;
import io.braid.internal.broker.log.Enlistments;
import io.braid.internal.broker.log.LaneFollower;
import io.braid.internal.broker.log.VirtualLog;
import io.braid.internal.broker.offsets.GroupStore;
import io.braid.internal.broker.read.FetchSessions;
import io.braid.internal.broker.read.GroupLister;
import io.braid.internal.broker.read.History;
import io.braid.internal.broker.read.OffsetFinder;
import io.braid.internal.broker.recovery.Recovery;
import io.braid.internal.broker.upkeep.LaneDescriber;
import io.braid.internal.broker.upkeep.ProducerDescriber;
import io.braid.internal.broker.upkeep.Shedder;
import io.braid.internal.broker.upkeep.Trims;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.rpc.Reply;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A log that a core has been given: first recovering, then serving, until its tenure ends. */
final class OwnedLog {
    /** What answers the log's requests. */
    record Services(
            VirtualLog log,
            Appender appender,
            FetchSessions sessions,
            OffsetFinder finder,
            GroupLister groups,
            LaneDescriber describer,
            ProducerDescriber producers,
            Trims trims,
            Shedder shedder,
            ConsumerGroups consumerGroups) {}

    private final Tenure tenure;
    private final Guests.Factory guests;
    private final Lanes lanes;
    private final GroupStore groupStore;
    private final LaneFollower follower;
    private @Nullable Services services;
    private WatchLogs.Assignment assignment;
    private int unansweredAppends;

    OwnedLog(Core core, WatchLogs.Assignment assignment, Guests.Factory guests) {
        this.guests = guests;
        this.assignment = assignment;
        tenure = new Tenure(core, assignment.logId(), assignment.epoch());
        lanes = new Lanes(
                core.memory(),
                core.producerStates(),
                core.transactionRanges(),
                core.config().groupBytes());
        groupStore = new GroupStore(lanes.transactions(), core.consumerGroupRows());
        follower = new LaneFollower(tenure, lanes);
        tenure.onEnd(lanes::removeAll);
        tenure.onEnd(groupStore::clear);
    }

    Tenure tenure() {
        return tenure;
    }

    /** Null unless the log is serving. */
    @Nullable
    Services services() {
        return tenure.isOver() ? null : services;
    }

    /** Counts an append as unanswered until the reply that this returns is used. */
    Reply<Produce.Result> await(Reply<Produce.Result> reply) {
        unansweredAppends++;
        return Reply.of(
                result -> {
                    unansweredAppends--;
                    reply.ok(result);
                },
                failure -> {
                    unansweredAppends--;
                    reply.fail(failure);
                });
    }

    boolean isAppending() {
        return unansweredAppends > 0;
    }

    void recover(Consumer<VirtualLog> onServing) {
        new Recovery(tenure, assignment, lanes, groupStore, follower, recovered -> {
                    serve(recovered);
                    onServing.accept(recovered.log());
                })
                .start();
    }

    /** Takes in what the coordinator says of the log within its epoch. */
    void follow(WatchLogs.Assignment latest) {
        assignment = latest;
        follower.announce(latest.lanesVersion());
        if (services != null) {
            services.log.setFull(latest.full());
            services.log.retireThrough(latest.retireThrough());
        }
    }

    private void serve(Recovery.Recovered recovered) {
        VirtualLog log = recovered.log();
        Checkpointer checkpointer = new Checkpointer(tenure, lanes, groupStore, log, follower::version);
        History history = new History(tenure, log.chain(), new Index(recovered.index()));
        DecisionFollower decisions = new DecisionFollower(tenure, lanes.transactions(), log);
        Enlistments enlistments = new Enlistments(tenure, lanes, decisions);
        ConsumerGroups consumerGroups =
                new ConsumerGroups(tenure, log, groupStore, lanes.transactions(), enlistments, decisions, guests);
        services = new Services(
                log,
                new Appender(tenure, lanes, log, enlistments),
                new FetchSessions(history, lanes, log),
                new OffsetFinder(history, lanes, log, decisions),
                new GroupLister(history, lanes, log),
                new LaneDescriber(lanes, log),
                new ProducerDescriber(lanes),
                new Trims(tenure, lanes, log, follower, checkpointer),
                new Shedder(tenure, lanes, log, follower),
                consumerGroups);
        checkpointer.start(recovered.checkpoint(), recovered.replayedBytes());
        enlistments.start();
        Tallies tallies = new Tallies(lanes, log.chain());
        checkpointer.onCommitted(() -> {
            // Offsets are kept in checkpoints, not in chunks, so each one makes garbage of all that came before it.
            if (groupStore.isUsed()) {
                log.roll();
                tallies.doubtAll();
            }
        });
        new Chores(
                        tenure,
                        List.of(
                                new Expirer(tenure, lanes, log, follower, checkpointer, tallies),
                                new Cleaner(tenure, lanes, log, checkpointer, tallies),
                                new Indexer(tenure, lanes, log, history.index()),
                                consumerGroups.newSweeper()))
                .start();
        follow(assignment);
    }
}
