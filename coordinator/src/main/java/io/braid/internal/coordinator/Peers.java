package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.runtime.Network;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** The ways from a voter's process to the nodes, and which of them it has ever been in touch with. */
final class Peers {
    /** The nodes of a cluster that starts as a whole do not all start at once. */
    private static final long START_GRACE_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** Nothing waits for this to notice a failure, so it is long enough to keep idle connections cheap. */
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final CoordinatorConfig config;
    private final Loop loop;
    private final Network network;
    private final long startedNanos;
    private final Set<Integer> reached = new HashSet<>();

    Peers(CoordinatorConfig config, Loop loop, Network network) {
        this.config = config;
        this.loop = loop;
        this.network = network;
        this.startedNanos = loop.nanoTime();
    }

    Connection connect(Node node) {
        return new Connection(
                loop, network, node.registration.address(), new Hello(true, config.clusterId(), node.id()), TIMEOUT);
    }

    /** Starts probing the present run of {@code node}. */
    Prober probe(Node node, boolean leading, Runnable onAnswer, Runnable onGone) {
        Runnable noted = () -> {
            onReached(node);
            onAnswer.run();
        };
        Prober prober = new Prober(loop, connect(node), config.nodeId(), leading, noted, onGone);
        prober.start();
        return prober;
    }

    void onReached(Node node) {
        reached.add(node.id());
    }

    boolean mayBlame(Node node) {
        return reached.contains(node.id()) || loop.nanoTime() - startedNanos >= START_GRACE_NANOS;
    }
}
