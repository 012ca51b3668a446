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

/** Registers a node with the coordinator, and from then on tells it that the node is alive and how it is doing. */
final class Membership {
    private static final long LEADERLESS_NANOS = TimeUnit.MILLISECONDS.toNanos(700);

    private final Loop loop;
    private final Endpoint coordinator;
    private final Register register;
    private final Supplier<Heartbeat> heartbeat;
    private final Consumer<String> onRefused;
    private final Backoff backoff;

    /** {@code onRefused} gets the reason when the coordinator will never take this node. */
    Membership(
            Loop loop,
            Endpoint coordinator,
            Register register,
            Supplier<Heartbeat> heartbeat,
            Consumer<String> onRefused) {
        this.loop = loop;
        this.coordinator = coordinator;
        this.register = register;
        this.heartbeat = heartbeat;
        this.onRefused = onRefused;
        this.backoff = new Backoff(loop, 20, 200);
    }

    void join(Consumer<Register.Result> onJoined) {
        coordinator.call(
                register,
                registered -> {
                    backoff.reset();
                    onJoined.accept(registered);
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
        coordinator.call(heartbeat.get(), done -> beatLater(), failure -> {
            if (failure.is(ErrorCode.NOT_REGISTERED)) {
                // A request of this node's previous run was delayed until after this run had registered.
                join(registered -> {});
            } else {
                beatLater();
            }
        });
    }

    private void beatLater() {
        loop.schedule(TimeUnit.MILLISECONDS.toNanos(Heartbeat.INTERVAL_MILLIS), this::beat);
    }
}
