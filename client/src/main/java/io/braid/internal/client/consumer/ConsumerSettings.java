package io.braid.internal.client.consumer;

import io.braid.client.Isolation;
import io.braid.client.ResetPolicy;
import io.braid.internal.client.cluster.Cluster;
import java.time.Duration;

/** What a {@link ConsumerBuilder} was told, and what follows from it. */
record ConsumerSettings(
        long bufferBytes, Duration timeout, ResetPolicy resetPolicy, Isolation isolation, NamePatterns patterns) {
    /** How long a fetch waits at the broker: so briefly that a stopped one is suspected by the time its logs move. */
    int fetchWaitMillis() {
        return (int) Math.max(100, Math.min(2500, timeout.toMillis() / 4));
    }

    Duration silenceTimeout() {
        return Duration.ofMillis(Math.max(1000, Math.min(Cluster.REQUEST_TIMEOUT.toMillis(), timeout.toMillis() / 2)));
    }
}
