package io.braid.internal.node;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.message.Leave;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.Loop;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Registers a node with the coordinator, and from then on tells it that the node is alive and how it is doing. */
final class Membership {
    private static final long LEADERLESS_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

    /** A whole heartbeat was missed, so the coordinator may have taken the node for down. */
    private static final long OUT_OF_TOUCH_NANOS = TimeUnit.MILLISECONDS.toNanos(2L * Heartbeat.INTERVAL_MILLIS);

    /** Well above the time that the coordinators take to replace their leader. */
    private static final long LONG_OUT_OF_TOUCH_NANOS = TimeUnit.SECONDS.toNanos(10);

    private final Loop loop;
    private final Endpoint coordinator;
    private final Register register;
    private final Supplier<Heartbeat> heartbeat;
    private final Runnable onBackInTouch;
    private final Consumer<Heartbeat.Result> onResult;
    private final Consumer<String> onRefused;
    private final Backoff backoff;
    private Register.@Nullable Result first;
    private volatile long answeredNanos;

    /** {@code onRefused} gets the reason when the coordinator will never take this run of the node. */
    Membership(
            Loop loop,
            Endpoint coordinator,
            Register register,
            Supplier<Heartbeat> heartbeat,
            Runnable onBackInTouch,
            Consumer<Heartbeat.Result> onResult,
            Consumer<String> onRefused) {
        this.loop = loop;
        this.coordinator = coordinator;
        this.register = register;
        this.heartbeat = heartbeat;
        this.onBackInTouch = onBackInTouch;
        this.onResult = onResult;
        this.onRefused = onRefused;
        this.backoff = new Backoff(loop, 20, 200);
    }

    void join(Consumer<Register.Result> onJoined) {
        coordinator.call(
                register,
                registered -> {
                    backoff.reset();
                    if (first == null) {
                        first = registered;
                        answeredNanos = loop.nanoTime();
                        onJoined.accept(registered);
                    } else if (!first.equals(registered)) {
                        // The backup would go on vouching for segments that it may never have had.
                        onRefused.accept("Another process registered as node " + register.nodeId()
                                + " while this one was running, so this one may lack replicas that it was given."
                                + " Make sure that only one has that id, and start it again.");
                        return;
                    }
                    beat();
                },
                failure -> {
                    if (failure.retriable()) {
                        backoff.retry(() -> join(onJoined));
                    } else {
                        onRefused.accept(failure.message());
                    }
                });
    }

    /** For any thread, once the node has joined. */
    boolean isInTouch() {
        return loop.nanoTime() - answeredNanos < LONG_OUT_OF_TOUCH_NANOS;
    }

    /** Asks for this node's logs to be moved. A cluster without a leader is not waited for long: it may be stopping. */
    void leave(Runnable onLeft) {
        leave(onLeft, loop.nanoTime() + LEADERLESS_NANOS);
    }

    private void leave(Runnable onLeft, long giveUpNanos) {
        coordinator.call(new Leave(register.nodeId(), register.incarnation()), done -> onLeft.run(), failure -> {
            if (failure.retriable() && loop.nanoTime() - giveUpNanos < 0) {
                backoff.retry(() -> leave(onLeft, giveUpNanos));
            } else {
                onLeft.run();
            }
        });
    }

    private void beat() {
        coordinator.call(heartbeat.get(), this::onAnswered, failure -> {
            if (failure.is(ErrorCode.NOT_REGISTERED)) {
                // Another process took this node's id, or a request of its previous run was delayed until now.
                join(registered -> {});
            } else {
                beatLater();
            }
        });
    }

    private void onAnswered(Heartbeat.Result result) {
        onResult.accept(result);
        if (loop.nanoTime() - answeredNanos > OUT_OF_TOUCH_NANOS) {
            onBackInTouch.run();
        }
        answeredNanos = loop.nanoTime();
        beatLater();
    }

    private void beatLater() {
        loop.schedule(TimeUnit.MILLISECONDS.toNanos(Heartbeat.INTERVAL_MILLIS), this::beat);
    }
}
