package io.braid.internal.broker;

import static java.util.Objects.requireNonNull;

import io.braid.internal.broker.core.Core;
import io.braid.internal.protocol.message.Resign;
import io.braid.internal.protocol.runtime.Loop;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes a log to another core of its broker. Every core holds the log's new requests back, the owner answers the
 * appends that it has, and the log's next epoch is recovered on the other core, which then gets what was held. So no
 * append is refused or overtaken. Should a step take too long, the hold ends and clients retry as in a failover.
 */
final class LogMove {
    private static final Logger LOG = LoggerFactory.getLogger(LogMove.class);
    private static final long LOOK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long REST_NANOS = TimeUnit.MILLISECONDS.toNanos(500);
    private static final long RECOVERY_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final Cores cores;
    private final Core home;
    private final CorePlan.Load log;
    private final int target;
    private final Consumer<Boolean> onEnd;
    private int holding;
    private Loop.@Nullable Timer deadline;
    private boolean over;

    /** It lives on the leading core, where {@code onEnd} hears whether the log is served by {@code target}. */
    LogMove(Cores cores, CorePlan.Load log, int target, Consumer<Boolean> onEnd) {
        this.cores = cores;
        this.home = cores.get(Cores.LEADING).core();
        this.log = log;
        this.target = target;
        this.onEnd = onEnd;
    }

    void start() {
        allow(REST_NANOS);
        cores.onEach(core -> {
            cores.hold(core).begin(log.logId());
            // This goes the way of the requests that the core has passed on, and so comes after them.
            cores.run(core, log.core(), () -> cores.run(log.core(), Cores.LEADING, this::onHolding));
        });
    }

    private void onHolding() {
        if (++holding == cores.all().size()) {
            awaitRest(log.core(), log.epoch(), this::resign);
        }
    }

    private void resign() {
        allow(RECOVERY_NANOS);
        cores.intend(log.logId(), log.epoch(), target);
        home.peers().coordinator().call(new Resign(log.logId(), log.epoch()), done -> {}, failure -> end(false));
        awaitRest(target, log.epoch() + 1, () -> {
            LOG.info("Log {} has moved from core {} to core {}.", log.logId(), log.core(), target);
            end(true);
        });
    }

    private void awaitRest(int core, int epoch, Runnable then) {
        cores.run(Cores.LEADING, core, () -> {
            boolean rests = cores.get(core).isAtRest(log.logId(), epoch);
            cores.run(core, Cores.LEADING, () -> {
                if (!over && rests) {
                    then.run();
                } else if (!over) {
                    home.loop().schedule(LOOK_NANOS, () -> awaitRest(core, epoch, then));
                }
            });
        });
    }

    private void allow(long nanos) {
        if (deadline != null) {
            deadline.cancel();
        }
        deadline = home.loop().schedule(nanos, () -> end(false));
    }

    private void end(boolean moved) {
        if (over) {
            return;
        }
        over = true;
        cores.forgetIntent();
        requireNonNull(deadline).cancel();
        cores.onEach(core -> cores.hold(core).end());
        onEnd.accept(moved);
    }
}
