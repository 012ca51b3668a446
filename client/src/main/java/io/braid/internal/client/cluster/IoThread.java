package io.braid.internal.client.cluster;

import io.braid.client.SendException;
import io.braid.internal.protocol.runtime.Loop;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The loop that runs a client's protocol logic, as users' threads see it. */
public final class IoThread {
    private final Loop loop;
    private final BooleanSupplier isCurrent;
    private final Set<CompletableFuture<?>> pending = new LinkedHashSet<>();
    private boolean stopped;

    public IoThread(Loop loop, BooleanSupplier isCurrent) {
        this.loop = loop;
        this.isCurrent = isCurrent;
    }

    public Loop loop() {
        return loop;
    }

    /** Starts {@code work} on the loop. The result also completes when the loop stops first. */
    @SuppressWarnings("CollectionUndefinedEquality") // Futures are meant to be told apart by identity.
    public <T> CompletableFuture<T> submit(Supplier<CompletableFuture<T>> work) {
        CompletableFuture<T> result = new CompletableFuture<>();
        synchronized (this) {
            if (stopped) {
                return CompletableFuture.failedFuture(Errors.closed("client"));
            }
            pending.add(result);
        }
        CompletableFuture.supplyAsync(work, loop)
                .thenCompose(started -> started)
                .whenComplete((value, thrown) -> {
                    synchronized (this) {
                        pending.remove(result);
                    }
                    if (thrown == null) {
                        result.complete(value);
                    } else {
                        result.completeExceptionally(Errors.unwrap(thrown));
                    }
                });
        return result;
    }

    /** Starts {@code work} on the loop and waits for its outcome. */
    public <T> T await(Supplier<CompletableFuture<T>> work) {
        return block(() -> submit(work));
    }

    /** Starts {@code call} on this thread, unless that may not wait, and waits for its outcome. */
    public <T> T block(Supplier<CompletableFuture<T>> call) {
        checkMayWait();
        return join(call.get());
    }

    public void checkMayWait() {
        if (isCurrent.getAsBoolean()) {
            throw new IllegalStateException("This call would wait for Braid's I/O thread, on which it was made."
                    + " Make it from another thread, not from a callback.");
        }
    }

    /** Fails what still waits for the loop, which has stopped. */
    public void stop() {
        List<CompletableFuture<?>> orphans;
        synchronized (this) {
            stopped = true;
            orphans = List.copyOf(pending);
        }
        orphans.forEach(future -> future.completeExceptionally(Errors.closed("client")));
    }

    /** Waits, and throws a failure with this thread's stack rather than the loop's. */
    public static <T> T join(CompletableFuture<T> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            throw Errors.interrupted();
        } catch (ExecutionException e) {
            Throwable cause = Errors.unwrap(e);
            String message = String.valueOf(cause.getMessage());
            if (cause instanceof SendException failure) {
                throw new SendException(failure.reason(), message, failure.mayHaveBeenStored());
            }
            throw cause instanceof IllegalArgumentException
                    ? new IllegalArgumentException(message)
                    : Errors.copyOf(cause);
        }
    }
}
