package io.braid.internal.coordinator;

import io.braid.internal.protocol.rpc.Reply;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Undoes, at a gentle pace, what failures did to the placement of logs and open segments. */
final class Rebalancer {
    private static final long STEADY_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long TICKS_PER_MOVE = TimeUnit.SECONDS.toNanos(1) / Liveness.TICK_NANOS;
    private static final long TICKS_PER_RETIREMENT = TimeUnit.SECONDS.toNanos(10) / Liveness.TICK_NANOS;

    private final ClusterState state;
    private final Liveness liveness;
    private final Avoidance avoidance;
    private final Proposals proposals;
    private long ticks;
    private int proposing;

    Rebalancer(ClusterState state, Liveness liveness, Avoidance avoidance, Proposals proposals) {
        this.avoidance = avoidance;
        this.state = state;
        this.liveness = liveness;
        this.proposals = proposals;
    }

    void tick() {
        ticks++;
        if (proposing > 0) {
            return;
        }
        state.logs.all().forEach(this::returnUnstarted);
        if (ticks % TICKS_PER_MOVE == 0) {
            state.nodes.all().forEach(this::returnOneLog);
        }
        if (ticks % TICKS_PER_RETIREMENT == 0) {
            retirePoorlySpread();
        }
    }

    private void retirePoorlySpread() {
        List<Node> backups = state.nodes.takingReplicas();
        int[] logIds = state.logs.poorlySpread().stream()
                .filter(log -> log.couldSpreadBetterOver(backups.stream()
                        .filter(backup -> !avoidance.avoids(log.broker, backup))
                        .toList()))
                .mapToInt(log -> log.id)
                .toArray();
        if (logIds.length > 0) {
            propose(new Command.RetirePoorlySpread(logIds));
        }
    }

    /**
     * When a cluster starts, the first broker gets every log. It should not recover them all only to give them back.
     */
    private void returnUnstarted(Log log) {
        if (!log.broker.equals(log.home)
                && log.home.takesLogs()
                && liveness.hasJustStarted(log.broker)
                && liveness.hasJustStarted(log.home)
                && !liveness.isServed(log)) {
            propose(new Command.MoveHome(log.id, log.epoch));
        }
    }

    private void returnOneLog(Node home) {
        if (home.takesLogs() && liveness.isUp(home) && liveness.unchangedNanos(home) >= STEADY_NANOS) {
            // A log that is not being served may be recovering, and would have to start again.
            home.homeLogs.values().stream()
                    .filter(log -> !log.broker.equals(home) && liveness.isServed(log))
                    .findFirst()
                    .ifPresent(log -> propose(new Command.MoveHome(log.id, log.epoch)));
        }
    }

    private void propose(Command command) {
        proposing++;
        proposals.write(command, Reply.of(done -> proposing--, failure -> proposing--));
    }
}
