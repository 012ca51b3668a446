package io.braid.internal.coordinator;

import io.braid.internal.coordinator.BalancePlan.Outlier;
import io.braid.internal.coordinator.Planner.Tolerance;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Rebalance;
import io.braid.internal.protocol.message.Role;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Loop;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when to even out the brokers' load. It rests until a broker has been far from its share for a while, or an
 * operator asks. It then runs rounds of moves, measuring after each, until all are near their shares.
 */
final class Balancer implements Mover.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Balancer.class);

    private static final Tolerance TO_START = new Tolerance(0.25, 8);
    private static final Tolerance TO_STOP = new Tolerance(0.10, 2);
    private static final Tolerance TO_STOP_WHEN_ASKED = new Tolerance(0.05, 0.5);
    private static final int MAX_ROUNDS = 5;
    private static final int MAX_ASKING = 64;

    private static final long LOOK_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** Producers find their lanes' new logs, and then a whole window passes. */
    private static final long SETTLE_NANOS = LogLoads.WINDOW_NANOS + TimeUnit.SECONDS.toNanos(2);

    private static final long FIRST_PATIENCE_NANOS = 2 * LogLoads.WINDOW_NANOS;
    private static final long NEW_BROKER_PATIENCE_NANOS = LogLoads.WINDOW_NANOS;
    private static final long LONGEST_PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(10);
    private static final long RESTED_NANOS = TimeUnit.MINUTES.toNanos(30);
    private static final long OBSTACLE_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final boolean automatic;
    private final Loop loop;
    private final ClusterState state;
    private final Liveness liveness;
    private final Planner planner;
    private final Mover mover;
    private final List<Reply<Rebalance.Result>> asking = new ArrayList<>();
    private final Map<Outlier, Long> outlyingSinceNanos = new HashMap<>();

    private List<Node> brokers = List.of();
    private long nextLookNanos;
    /** It doubles each time that it runs out, so that load which keeps shifting is not chased. */
    private long patienceNanos = FIRST_PATIENCE_NANOS;

    private long lastRoundNanos;
    private long giveUpNanos;

    /** A broker has joined, so the imbalance is no passing shift of load. */
    private boolean grown;

    private boolean active;
    private int rounds;
    private int movedLogs;
    private int movedLanes;
    private @Nullable Failure roundFailure;

    Balancer(
            boolean automatic,
            Loop loop,
            ClusterState state,
            Liveness liveness,
            LogLoads loads,
            Peers peers,
            Proposals proposals) {
        this.automatic = automatic;
        this.loop = loop;
        this.state = state;
        this.liveness = liveness;
        this.planner = new Planner(loop, state, loads);
        this.mover = new Mover(loop, state, liveness, peers, proposals, this);
        this.nextLookNanos = loop.nanoTime() + LogLoads.WINDOW_NANOS;
    }

    void rebalance(Reply<Rebalance.Result> reply) {
        if (asking.size() >= MAX_ASKING) {
            throw new Refused(ErrorCode.UNAVAILABLE, "Too many requests are waiting for a rebalance. Try again.");
        }
        if (asking.isEmpty()) {
            planner.startAfresh();
            begin();
        }
        asking.add(reply);
    }

    void tick() {
        if (mover.isBusy()) {
            if (nodeObstacle() != null || !brokers.equals(state.nodes.staying(Role.BROKER))) {
                mover.cancelQueued();
            }
            mover.tick();
        } else if (loop.nanoTime() - nextLookNanos >= 0) {
            nextLookNanos = loop.nanoTime() + LOOK_NANOS;
            if (automatic || active) {
                look();
            }
        }
    }

    void resign(Failure notLeader) {
        mover.close();
        asking.forEach(reply -> reply.fail(notLeader));
        asking.clear();
    }

    @Override
    public void onMoved(Move move, int lanes) {
        if (move.isWhole()) {
            LOG.info(
                    "Log {} has a new home on node {}.",
                    move.log().id,
                    move.target().brokerId());
            movedLogs++;
        } else {
            planner.onShed(move, lanes);
            movedLanes += lanes;
        }
        settleAfter(move);
    }

    @Override
    public void onFailed(Move move, Failure failure) {
        String message = "A move from log " + move.log().id + " to node "
                + move.target().brokerId() + " failed: " + failure.message();
        LOG.info("{}", message);
        roundFailure = ErrorCode.UNAVAILABLE.because(message);
        settleAfter(move);
    }

    private void settleAfter(Move move) {
        nextLookNanos = loop.nanoTime() + (move.byTraffic() ? SETTLE_NANOS : LOOK_NANOS);
        giveUpNanos = nextLookNanos + OBSTACLE_NANOS;
    }

    private void look() {
        String obstacle = nodeObstacle();
        obstacle = obstacle == null ? logObstacle() : obstacle;
        if (obstacle != null) {
            outlyingSinceNanos.clear();
            if (active && loop.nanoTime() - giveUpNanos >= 0) {
                finish(ErrorCode.UNAVAILABLE.because("The cluster cannot be balanced while " + obstacle + "."));
            }
            return;
        }
        planner.review();
        List<Node> present = state.nodes.staying(Role.BROKER);
        if (!present.equals(brokers)) {
            grown = !brokers.isEmpty() && present.size() > brokers.size();
            brokers = present;
            planner.onBrokersChanged(present);
            patienceNanos = FIRST_PATIENCE_NANOS;
            rounds = 0;
        }
        if (active) {
            nextRound();
        } else if (hasLastingOutlier()) {
            patienceNanos = Math.min(LONGEST_PATIENCE_NANOS, 2 * patienceNanos);
            begin();
            nextRound();
        } else if (loop.nanoTime() - lastRoundNanos > RESTED_NANOS) {
            patienceNanos = FIRST_PATIENCE_NANOS;
        }
    }

    private boolean hasLastingOutlier() {
        long now = loop.nanoTime();
        Set<Outlier> outliers = planner.plan(TO_START).outliers;
        outlyingSinceNanos.keySet().retainAll(outliers);
        outliers.forEach(outlier -> outlyingSinceNanos.putIfAbsent(outlier, now));
        grown &= !outliers.isEmpty();
        long waitNanos = grown ? NEW_BROKER_PATIENCE_NANOS : patienceNanos;
        return outlyingSinceNanos.values().stream().anyMatch(since -> now - since >= waitNanos);
    }

    private void begin() {
        active = true;
        grown = false;
        rounds = 0;
        movedLogs = 0;
        movedLanes = 0;
        roundFailure = null;
        giveUpNanos = loop.nanoTime() + OBSTACLE_NANOS;
        outlyingSinceNanos.clear();
    }

    private void nextRound() {
        Tolerance enough = asking.isEmpty() ? TO_STOP : TO_STOP_WHEN_ASKED;
        if (planner.plan(enough).moves.isEmpty()) {
            finish(null);
        } else if (rounds++ == MAX_ROUNDS) {
            finish(roundFailure);
        } else {
            // Aiming closer than is needed leaves room for the error in the measurements.
            List<Move> moves =
                    planner.plan(new Tolerance(enough.fraction() / 2, Math.max(0.5, enough.lanes() / 2))).moves;
            roundFailure = null;
            lastRoundNanos = loop.nanoTime();
            planner.onStarted(moves);
            mover.start(moves);
        }
    }

    private void finish(@Nullable Failure failure) {
        active = false;
        if (movedLogs > 0 || movedLanes > 0) {
            LOG.info("Balancing moved {} and {}.", Words.count(movedLogs, "log"), Words.count(movedLanes, "lane"));
        }
        Object outcome = failure == null ? new Rebalance.Result(movedLogs, movedLanes) : failure;
        List<Reply<Rebalance.Result>> replies = List.copyOf(asking);
        asking.clear();
        replies.forEach(reply -> Refused.deliver(outcome, reply));
    }

    private @Nullable String nodeObstacle() {
        return state.nodes.all().stream()
                .filter(node -> !node.draining && (node.leaving || !liveness.isUp(node)))
                .map(node -> "node " + node.id() + " is down, starting or stopping")
                .findFirst()
                .orElse(null);
    }

    /** A log in its first epoch has nothing to recover, and a cluster may be creating such logs all the time. */
    private @Nullable String logObstacle() {
        return state.logs.all().stream()
                .filter(log -> !log.broker.equals(log.home) || (log.epoch > 1 && !liveness.isServed(log)))
                .map(log -> "log " + log.id + " is recovering or away from its home")
                .findFirst()
                .orElse(null);
    }
}
