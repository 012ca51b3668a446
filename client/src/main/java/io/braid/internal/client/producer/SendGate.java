package io.braid.internal.client.producer;

import io.braid.client.SendException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Lets a transactional producer's senders in only during a transaction, and tells when the last has left. */
final class SendGate {
    private boolean open;
    private int senders;
    private @Nullable CompletableFuture<Void> emptied;
    private @Nullable SendException refusal;

    synchronized void open() {
        open = true;
        refusal = null;
    }

    synchronized void enter() {
        if (!open) {
            throw new IllegalStateException(
                    "A transactional producer sends only in a transaction. Call begin() first.");
        }
        senders++;
    }

    /** A sender that got in has failed with its record, which the thread that commits may not know. */
    synchronized void onRefused(SendException failure) {
        refusal = failure;
    }

    /** The last such failure since the gate opened. */
    synchronized @Nullable SendException refusal() {
        return refusal;
    }

    void leave() {
        CompletableFuture<Void> awaited;
        synchronized (this) {
            awaited = --senders == 0 ? emptied : null;
        }
        if (awaited != null) {
            awaited.complete(null);
        }
    }

    /**
     * The result completes, on any thread, when every sender that got in has put its record in the buffer or failed.
     */
    synchronized CompletableFuture<Void> close() {
        open = false;
        if (emptied == null || emptied.isDone()) {
            emptied = senders == 0 ? CompletableFuture.completedFuture(null) : new CompletableFuture<>();
        }
        return emptied;
    }
}
