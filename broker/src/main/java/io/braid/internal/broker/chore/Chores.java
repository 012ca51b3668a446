package io.braid.internal.broker.chore;

import io.braid.internal.broker.core.FairBudget;
import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Reply;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives a log's chores their steps in turn, and rests when none has any. A core runs few steps at a time. */
public final class Chores {
    private static final Logger LOG = LoggerFactory.getLogger(Chores.class);
    private static final int FAILURES_PER_WARNING = 10;

    private final Tenure tenure;
    private final List<Chore> chores;
    private final FairBudget turns;
    private final Runnable step;
    private int next;
    private int steps;
    private int idle;
    private int failures;
    private boolean stepping;

    public Chores(Tenure tenure, List<Chore> chores) {
        this.tenure = tenure;
        this.chores = chores;
        this.turns = tenure.core().chores();
        this.step = tenure.guard(this::step);
        tenure.onEnd(() -> turns.add(stepping ? -1 : 0));
    }

    public void start() {
        idle = 0;
        tenure.schedule(tenure.core().config().cleanerInterval().toMillis(), this::step);
    }

    private void step() {
        if (turns.admits(step)) {
            turns.add(1);
            stepping = true;
            chores.get(next).step(Reply.of(this::onStepped, this::onFailed));
        }
    }

    private void onFailed(Failure failure) {
        if (++failures % FAILURES_PER_WARNING == 0) {
            LOG.warn("Cleaning or indexing log {} keeps failing. {}", tenure.logId(), failure.message());
        }
        onStepped(false);
    }

    private void onStepped(boolean worked) {
        stepping = false;
        turns.add(-1);
        idle = worked ? 0 : idle + 1;
        if (!worked || ++steps >= chores.get(next).stepsPerTurn()) {
            steps = 0;
            next = (next + 1) % chores.size();
        }
        if (idle < chores.size()) {
            tenure.core().loop().execute(step);
        } else {
            start();
        }
    }
}
