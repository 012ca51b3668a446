package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.runtime.Loop;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Carries Ratis's calls over to the state machine's loop, in order. After a failure or a close nothing more crosses.
 */
final class LoopBridge {
    private final Loop loop;
    private final Consensus.StateMachine stateMachine;

    /** Completes normally on a close, and exceptionally on the first failure before that. */
    private final CompletableFuture<Void> ended = new CompletableFuture<>();

    /** Work on the loop that reads or writes a file. */
    interface FileTask {
        void run(Consensus.StateMachine stateMachine) throws IOException;
    }

    LoopBridge(Loop loop, Consensus.StateMachine stateMachine) {
        this.loop = loop;
        this.stateMachine = stateMachine;
    }

    void apply(byte[] entry) {
        loop.execute(() -> {
            try {
                if (!ended.isDone()) {
                    stateMachine.apply(entry);
                }
            } catch (RuntimeException e) {
                fail(new IOException("The coordinator cannot apply an entry of its Raft log: " + e.getMessage(), e));
            }
        });
    }

    /** Ratis reports gains and losses on different threads, so the order of the reports alone could mislead. */
    synchronized void reportLeadership(BooleanSupplier leading) {
        boolean now = leading.getAsBoolean();
        loop.execute(() -> stateMachine.onLeadership(now && !ended.isDone()));
    }

    /** Runs {@code task} after everything that has crossed so far, and waits for it. */
    void await(FileTask task) throws IOException {
        CompletableFuture<Void> done = new CompletableFuture<>();
        loop.execute(() -> {
            try {
                if (!ended.isDone()) {
                    task.run(stateMachine);
                    done.complete(null);
                }
            } catch (Throwable e) {
                done.completeExceptionally(e);
            }
        });
        try {
            CompletableFuture.anyOf(done, ended).join();
        } catch (CompletionException e) {
            Throwable cause = requireNonNull(e.getCause());
            throw new IOException(cause.getMessage(), cause);
        }
        if (!done.isDone() || done.isCompletedExceptionally()) {
            throw new IOException("the coordinator is stopping");
        }
    }

    void reportFailureTo(Consumer<Throwable> onFatal) {
        ended.whenComplete((nothing, failure) -> {
            if (failure != null) {
                onFatal.accept(failure);
            }
        });
    }

    void fail(Throwable cause) {
        ended.completeExceptionally(cause);
        reportLeadership(() -> false);
    }

    void close() {
        ended.complete(null);
        reportLeadership(() -> false);
    }
}
