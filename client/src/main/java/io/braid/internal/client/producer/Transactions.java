package io.braid.internal.client.producer;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.protocol.message.EndTransaction;
import io.braid.internal.protocol.message.EndTransaction.Action;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.runtime.Loop;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ends one producer's transactions. Owned by the loop, but for the methods that say otherwise. */
final class Transactions {
    private static final Set<Reason> FINAL =
            Set.of(Reason.FENCED, Reason.TRANSACTION_ABORTED, Reason.TRANSACTION_COMMITTED);

    private final Cluster cluster;
    private final Loop loop;
    private final Dispatcher dispatcher;
    private final SendGate gate;
    private final long producerId;
    private final Duration timeout;

    /** From a begin until the outcome is known. */
    private final AtomicBoolean active = new AtomicBoolean();

    /** The interrupted calls that have yet to make the transaction {@link #active} again. */
    private final AtomicInteger interruptedCalls = new AtomicInteger();

    /** That of the transaction that was begun last. */
    private final AtomicLong number = new AtomicLong();

    private volatile @Nullable BraidException fencing;

    /** The failures of records up to this count belong to earlier transactions. */
    private long earlierFailures;

    /** Why the transaction can only be aborted, beside its records. */
    private @Nullable BraidException doom;

    private CompletableFuture<?> lastStep = CompletableFuture.completedFuture(null);

    Transactions(Cluster cluster, Dispatcher dispatcher, SendGate gate, long producerId, Duration timeout) {
        this.cluster = cluster;
        this.loop = cluster.io().loop();
        this.dispatcher = dispatcher;
        this.gate = gate;
        this.producerId = producerId;
        this.timeout = timeout;
        dispatcher.router().setProducerId(producerId);
        dispatcher.setTransaction(1);
    }

    /** For any thread. */
    void begin() {
        dispatcher.accumulator().checkOpen();
        BraidException fenced = fencing;
        if (fenced != null) {
            throw Errors.copyOf(fenced);
        }
        if (isActive() || !active.compareAndSet(false, true)) {
            throw new IllegalStateException("A transaction is under way. Commit, prepare or abort it first.");
        }
        number.incrementAndGet();
        gate.open();
    }

    /** For any thread. */
    void requireActive() {
        dispatcher.accumulator().checkOpen();
        if (!isActive()) {
            throw new IllegalStateException("There is no transaction. Call begin() first.");
        }
    }

    /**
     * Waits on a user's thread for a call that ends the transaction. When that thread is interrupted the call runs on,
     * and nobody hears its outcome. So the transaction stays, and the next call asks the coordinator again.
     */
    <T> T awaitEnd(Supplier<CompletableFuture<T>> call) {
        boolean wasActive = isActive();
        try {
            return cluster.io().block(call);
        } catch (BraidException e) {
            if (wasActive && e.reason() == Reason.INTERRUPTED) {
                interruptedCalls.incrementAndGet();
                loop.execute(() -> lastStep = lastStep.whenComplete((done, thrown) -> {
                    active.set(true);
                    interruptedCalls.decrementAndGet();
                }));
            }
            throw e;
        }
    }

    /** Writes something other than records. If that fails, the transaction cannot commit. */
    CompletableFuture<Void> include(Function<TransactionId, CompletableFuture<?>> write) {
        return inTurn(() -> write.apply(current()).handle((done, thrown) -> {
            if (thrown != null) {
                doom = Errors.copyOf(thrown);
                throw doom;
            }
            return null;
        }));
    }

    /** Commits or prepares, and yields the serial. */
    CompletableFuture<Long> finish(Action action, String note) {
        return inTurn(() -> gate.close()
                .thenComposeAsync(empty -> dispatcher.drain(), loop)
                .thenComposeAsync(drained -> finishDrained(action, note), loop));
    }

    CompletableFuture<Void> abort() {
        return inTurn(this::abortActive);
    }

    /** Aborts what is open and gives the id up, as far as the cluster can be reached. A time-out does the rest. */
    CompletableFuture<Void> close() {
        EndTransaction request = new EndTransaction(new TransactionId(producerId, 0), Action.CLOSE, "");
        return abort().handle((done, thrown) -> null)
                .thenCompose(done -> cluster.ask(request))
                .handle((done, thrown) -> null);
    }

    private boolean isActive() {
        return interruptedCalls.get() > 0 || active.get();
    }

    private TransactionId current() {
        return new TransactionId(producerId, number.get());
    }

    /** An interrupted caller leaves its step running, and its next must not overtake that. */
    private <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> step) {
        CompletableFuture<T> result = lastStep.handle((done, thrown) -> null).thenCompose(turn -> step.get());
        lastStep = result;
        return result;
    }

    private CompletableFuture<Long> finishDrained(Action action, String note) {
        BraidException failure = failedPart();
        if (failure == null) {
            return end(action, note);
        }
        return abortActive().thenApply(aborted -> {
            BraidException fenced = fencing;
            throw fenced != null
                    ? fenced
                    : new BraidException(
                            Reason.TRANSACTION_ABORTED,
                            failure.reason() == Reason.TRANSACTION_ABORTED
                                    ? String.valueOf(failure.getMessage())
                                    : "The transaction was aborted, because a part of it failed. "
                                            + failure.getMessage());
        });
    }

    private @Nullable BraidException failedPart() {
        BraidException failure = doom != null ? doom : gate.refusal();
        return failure != null ? failure : dispatcher.outcomes().failureSince(earlierFailures);
    }

    private CompletableFuture<Void> abortActive() {
        if (!active.get()) {
            return CompletableFuture.completedFuture(null);
        }
        CompletableFuture<Void> emptied = gate.close();
        BraidException cause = new BraidException(Reason.TRANSACTION_ABORTED, "The transaction was aborted.");
        // This frees the memory that senders may be waiting for.
        dispatcher.abandon(cause);
        return emptied.thenComposeAsync(
                        empty -> {
                            dispatcher.abandon(cause);
                            return end(Action.ABORT, "");
                        },
                        loop)
                .handle((serial, thrown) -> {
                    if (thrown != null && fencing == null) {
                        throw Errors.copyOf(thrown);
                    }
                    return null;
                });
    }

    private CompletableFuture<Long> end(Action action, String note) {
        return cluster.ask(new EndTransaction(current(), action, note), timeout).handle((result, thrown) -> {
            if (thrown == null) {
                onEnded();
                return result.serial();
            }
            BraidException failure = Errors.copyOf(thrown);
            fencing = failure.reason() == Reason.FENCED ? failure : fencing;
            if (FINAL.contains(failure.reason())) {
                onEnded();
            }
            throw failure;
        });
    }

    private void onEnded() {
        dispatcher.setTransaction(number.get() + 1);
        earlierFailures = dispatcher.outcomes().markTold();
        doom = null;
        active.set(false);
    }
}
