package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Reply;
import java.util.ArrayDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Those who wait for a log's durable head. When it has not moved for a while the log counts as stalled, and they are
 * told why instead of being kept: their requests would otherwise use up the budget that other logs need too.
 */
final class Waiters {
    private static final int STALL_SECONDS = 5;

    private record Waiter(long endReference, Reply<Done> reply) {}

    private final Tenure tenure;
    private final References references;
    private final Supplier<String> trouble;
    private final Runnable onStall;
    private final ArrayDeque<Waiter> waiting = new ArrayDeque<>();
    private long confirmedAtLastCheck;
    private int secondsWithoutProgress;
    private boolean watching;
    private @Nullable Failure stall;

    /** {@code trouble} says in a sentence what the log is waiting for. */
    Waiters(Tenure tenure, References references, Supplier<String> trouble, Runnable onStall) {
        this.tenure = tenure;
        this.references = references;
        this.trouble = trouble;
        this.onStall = onStall;
        tenure.onEnd(() -> failAll(Tenure.notOwner(tenure.logId())));
    }

    /** Why the log takes nothing new, or null when it does. */
    @Nullable
    Failure stall() {
        return stall;
    }

    /** Replies once everything appended so far is durable. */
    void add(Reply<Done> reply) {
        if (references.first() == references.end()) {
            reply.ok(Done.DONE);
        } else if (stall != null) {
            reply.fail(stall);
        } else {
            waiting.add(new Waiter(references.end(), reply));
        }
    }

    void onProgress() {
        stall = null;
        while (!waiting.isEmpty() && waiting.element().endReference <= references.first()) {
            waiting.remove().reply.ok(Done.DONE);
        }
    }

    /** Call it whenever something is unconfirmed. An idle log has no timer. */
    void watch() {
        if (!watching) {
            watching = true;
            confirmedAtLastCheck = references.first();
            tenure.schedule(1000, this::check);
        }
    }

    private void check() {
        watching = false;
        boolean idle = references.first() == references.end();
        secondsWithoutProgress = idle || references.first() > confirmedAtLastCheck ? 0 : secondsWithoutProgress + 1;
        if (secondsWithoutProgress >= STALL_SECONDS) {
            stall = ErrorCode.UNAVAILABLE.because("Log " + tenure.logId() + " cannot be replicated. " + trouble.get());
            failAll(stall);
            onStall.run();
        }
        if (!idle) {
            watch();
        }
    }

    private void failAll(Failure failure) {
        while (!waiting.isEmpty()) {
            waiting.remove().reply.fail(failure);
        }
    }
}
