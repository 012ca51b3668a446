package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.runtime.Loop;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What this leader has heard from the nodes. */
final class Liveness {
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final Loop loop;
    private final long takeoverNanos;
    private final Map<Integer, Heard> heartbeats = new HashMap<>();
    private final Map<Integer, Long> registeredNanos = new HashMap<>();

    record Heard(Heartbeat heartbeat, long atNanos) {}

    Liveness(Loop loop) {
        this.loop = loop;
        this.takeoverNanos = loop.nanoTime();
    }

    void onHeartbeat(Heartbeat heartbeat) {
        heartbeats.put(heartbeat.nodeId(), new Heard(heartbeat, loop.nanoTime()));
    }

    void onRegistered(int nodeId) {
        registeredNanos.put(nodeId, loop.nanoTime());
    }

    /** The latest heartbeat of the node's present incarnation. */
    @Nullable
    Heard latest(Node node) {
        Heard heard = heartbeats.get(node.id());
        return heard != null && heard.heartbeat().incarnation() == node.registration.incarnation() ? heard : null;
    }

    boolean isUp(Node node) {
        Heard heard = latest(node);
        return heard != null && isRecent(heard.atNanos());
    }

    /** Whether the node is up, or has not had the time to show it since it registered or this leader took over. */
    boolean mayBeUp(Node node) {
        return isUp(node) || isRecent(registeredNanos.getOrDefault(node.id(), takeoverNanos));
    }

    long freeBytes(Node node) {
        Heard heard = latest(node);
        return heard != null ? heard.heartbeat().freeBytes() : node.registration.freeBytes();
    }

    private boolean isRecent(long atNanos) {
        return loop.nanoTime() - atNanos < SILENCE_NANOS;
    }
}
