package io.braid.internal.client.cluster;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.internal.client.Arguments;
import io.braid.internal.protocol.runtime.Loop;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Repeats an attempt, with backoff, for as long as it fails with {@link Reason#UNAVAILABLE} and there is time.
 *
 * @param <T> the result
 */
public final class Retry<T> {
    private final Loop loop;
    private final Supplier<CompletableFuture<T>> attempt;
    private final Pacing pacing;
    private final CompletableFuture<T> result = new CompletableFuture<>();
    private @Nullable CompletableFuture<T> running;
    private String lastFailure = "No answer came.";

    private Retry(Loop loop, Supplier<CompletableFuture<T>> attempt) {
        this.loop = loop;
        this.attempt = attempt;
        this.pacing = new Pacing(loop, 500);
    }

    public static <T> CompletableFuture<T> within(Loop loop, Duration timeout, Supplier<CompletableFuture<T>> attempt) {
        return within(
                loop,
                timeout,
                attempt,
                cause -> "The cluster did not serve the request within " + Arguments.format(timeout) + ". " + cause);
    }

    /** {@code explanation} makes the message for a time-out from that of the last failure. */
    static <T> CompletableFuture<T> within(
            Loop loop, Duration timeout, Supplier<CompletableFuture<T>> attempt, UnaryOperator<String> explanation) {
        Retry<T> retry = new Retry<>(loop, attempt);
        // The clock starts after this, so that loading the network's classes does not count against the cluster.
        retry.run();
        Loop.Timer deadline = loop.schedule(
                timeout.toNanos(),
                () -> retry.result.completeExceptionally(
                        new BraidException(Reason.UNAVAILABLE, explanation.apply(retry.lastFailure))));
        retry.result.whenComplete((value, thrown) -> {
            deadline.cancel();
            if (retry.running != null) {
                retry.running.cancel(false);
            }
        });
        return retry.result;
    }

    private void run() {
        if (!result.isDone()) {
            running = attempt.get();
            Futures.then(loop, running, result::complete, this::onFailure);
        }
    }

    private void onFailure(BraidException failure) {
        if (failure.reason() == Reason.UNAVAILABLE) {
            lastFailure = String.valueOf(failure.getMessage());
            pacing.retry(this::run);
        } else {
            result.completeExceptionally(failure);
        }
    }
}
