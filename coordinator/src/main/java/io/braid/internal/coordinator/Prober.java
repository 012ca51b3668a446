package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Probe;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.Loop;
import java.util.function.Consumer;

/** Keeps a probe standing at one node, so that the end of its process is noticed at once. */
final class Prober {
    private static final int STANDING_MILLIS = 30_000;

    private final Connection connection;
    private final int voterId;
    private final boolean leading;
    private final Runnable onAnswer;
    private final Runnable onGone;
    private final Backoff backoff;
    private boolean closed;

    /** {@code onGone} runs each time that the node is found not to be at its address. */
    Prober(Loop loop, Connection connection, int voterId, boolean leading, Runnable onAnswer, Runnable onGone) {
        this.connection = connection;
        this.voterId = voterId;
        this.leading = leading;
        this.onAnswer = onAnswer;
        this.onGone = onGone;
        this.backoff = new Backoff(loop, 5, 1000);
    }

    void start() {
        send(0, this::stand, failure -> backoff.retry(this::start));
    }

    /** Asks for an answer at once, beside the standing probe. */
    void ask() {
        send(0, () -> {}, failure -> {});
    }

    void close() {
        closed = true;
        connection.close();
    }

    private void stand() {
        send(STANDING_MILLIS, this::stand, failure -> {
            if (failure.is(ErrorCode.DISCONNECTED)) {
                backoff.reset();
                start();
            } else {
                backoff.retry(this::start);
            }
        });
    }

    private void send(int waitMillis, Runnable next, Consumer<Failure> onFailure) {
        if (closed) {
            return;
        }
        connection.call(
                new Probe(voterId, leading, waitMillis),
                done -> {
                    if (!closed) {
                        onAnswer.run();
                        next.run();
                    }
                },
                failure -> {
                    if (!closed) {
                        if (failure.is(ErrorCode.UNREACHABLE) || failure.is(ErrorCode.WRONG_CLUSTER)) {
                            onGone.run();
                        }
                        onFailure.accept(failure);
                    }
                });
    }
}
