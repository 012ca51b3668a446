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
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ends one producer's transactions. Owned by the loop, but for {@link #begin}. */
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

    private volatile @Nullable BraidException fencing;
    private long number = 1;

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
        dispatcher.setTransaction(number);
    }

    void begin() {
        dispatcher.accumulator().checkOpen();
        BraidException fenced = fencing;
        if (fenced != null) {
            throw Errors.copyOf(fenced);
        }
        if (!active.compareAndSet(false, true)) {
            throw new IllegalStateException("A transaction is under way. Commit, prepare or abort it first.");
        }
        gate.open();
    }

    /** For any thread. */
    void requireActive() {
        dispatcher.accumulator().checkOpen();
        if (!active.get()) {
            throw new IllegalStateException("There is no transaction. Call begin() first.");
        }
    }

    /** Writes something other than records. If that fails, the transaction cannot commit. */
    CompletableFuture<Void> include(Function<TransactionId, CompletableFuture<?>> write) {
        return inTurn(() -> write.apply(new TransactionId(producerId, number)).handle((done, thrown) -> {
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

    /** An interrupted caller leaves its step running, and its next must not overtake that. */
    private <T> CompletableFuture<T> inTurn(Supplier<CompletableFuture<T>> step) {
        CompletableFuture<T> result = lastStep.handle((done, thrown) -> null).thenCompose(turn -> step.get());
        lastStep = result;
        return result;
    }

    private CompletableFuture<Long> finishDrained(Action action, String note) {
        if (!active.get()) {
            throw new BraidException(
                    Reason.OTHER, "An earlier call, which was interrupted, has ended the transaction.");
        }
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
        return cluster.ask(new EndTransaction(new TransactionId(producerId, number), action, note), timeout)
                .handle((result, thrown) -> {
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
        dispatcher.setTransaction(++number);
        earlierFailures = dispatcher.outcomes().markTold();
        doom = null;
        active.set(false);
    }
}
