package io.braid.internal.broker.core;

import io.braid.internal.broker.lane.Budget;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.OncePerTurn;
import java.util.LinkedHashSet;
import java.util.Set;

/**
 * A byte budget that a core's readers take turns at. Whoever finds it open takes what it needs, so it is exceeded by
 * one reader's share at most, and a chunk larger than all of it still gets through.
 */
public final class FairBudget {
    private final Budget budget;
    private final Set<Runnable> waiting = new LinkedHashSet<>();
    private final OncePerTurn wake;
    private boolean waking;

    FairBudget(Loop loop, long limitBytes) {
        this.budget = new Budget(limitBytes);
        this.wake = new OncePerTurn(loop, this::wake);
    }

    public Budget budget() {
        return budget;
    }

    /** Whether bytes may be taken now. If not, {@code retry} runs once when it is the caller's turn. */
    public boolean admits(Runnable retry) {
        if (budget.hasRoom(1) && (waking || waiting.isEmpty())) {
            return true;
        }
        waiting.add(retry);
        return false;
    }

    public int waitingCallers() {
        return waiting.size();
    }

    /** The caller no longer wants its turn. */
    public void forget(Runnable retry) {
        waiting.remove(retry);
    }

    /** Takes bytes, or with a negative number gives them back. */
    public void add(long bytes) {
        budget.add(bytes);
        if (bytes < 0 && !waiting.isEmpty()) {
            wake.request();
        }
    }

    private void wake() {
        waking = true;
        while (budget.hasRoom(1) && !waiting.isEmpty()) {
            Runnable first = waiting.iterator().next();
            waiting.remove(first);
            first.run();
        }
        waking = false;
    }
}
