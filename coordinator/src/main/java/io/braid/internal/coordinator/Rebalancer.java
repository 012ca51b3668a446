package io.braid.internal.coordinator;

import io.braid.internal.protocol.rpc.Reply;
import java.util.concurrent.TimeUnit;

/** Undoes, at a gentle pace, what failures did to the placement of logs and open segments. */
final class Rebalancer {
    private static final long STEADY_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long TICKS_PER_MOVE = TimeUnit.SECONDS.toNanos(1) / Liveness.TICK_NANOS;
    private static final long TICKS_PER_RETIREMENT = TimeUnit.SECONDS.toNanos(10) / Liveness.TICK_NANOS;

    private final ClusterState state;
    private final Liveness liveness;
    private final Proposals proposals;
    private long ticks;
    private int proposing;

    Rebalancer(ClusterState state, Liveness liveness, Proposals proposals) {
        this.state = state;
        this.liveness = liveness;
        this.proposals = proposals;
    }

    void tick() {
        ticks++;
        if (proposing > 0) {
            return;
        }
        if (ticks % TICKS_PER_MOVE == 0) {
            state.nodes.all().forEach(this::returnOneLog);
        }
        if (ticks % TICKS_PER_RETIREMENT == 0 && !state.logs.poorlySpread().isEmpty()) {
            propose(new Command.RetirePoorlySpread());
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
