package io.braid.internal.kafka.cluster;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.Loop;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/**
 * Tries something again while its failure is retriable, up to a deadline.
 *
 * @param <R> the response
 */
public final class Patience<R> {
    private final Consumer<Reply<R>> attempt;
    private final Reply<R> reply;
    private final Backoff backoff;
    private final Loop.Timer deadline;
    private Failure last = ErrorCode.UNAVAILABLE.because("The cluster did not answer in time.");
    private boolean over;

    private Patience(Loop loop, long millis, Consumer<Reply<R>> attempt, Reply<R> reply) {
        this.attempt = attempt;
        this.reply = reply;
        this.backoff = new Backoff(loop, 5, 100);
        this.deadline = loop.schedule(TimeUnit.MILLISECONDS.toNanos(millis), () -> end(() -> reply.fail(last)));
    }

    public static <R> void within(Loop loop, long millis, Consumer<Reply<R>> attempt, Reply<R> reply) {
        new Patience<>(loop, millis, attempt, reply).attempt();
    }

    private void attempt() {
        if (!over) {
            attempt.accept(Reply.of(response -> end(() -> reply.ok(response)), this::onFailure));
        }
    }

    private void onFailure(Failure failure) {
        if (failure.retriable()) {
            last = failure;
            backoff.retry(this::attempt);
        } else {
            end(() -> reply.fail(failure));
        }
    }

    private void end(Runnable answer) {
        if (!over) {
            over = true;
            deadline.cancel();
            answer.run();
        }
    }
}
