package io.braid.internal.flink.source;

import io.braid.client.Braid;
import io.braid.client.Isolation;
import io.braid.client.Security;
import io.braid.internal.client.BraidClient;
import io.braid.internal.client.consumer.BraidConsumer;
import java.io.Serializable;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a source's builder was told.
 *
 * @param stop null when the source never stops
 * @param discoveryInterval zero when there is no periodic discovery
 */
public record SourceSettings(
        String servers,
        Security security,
        StreamChoice streams,
        Bound start,
        @Nullable Bound stop,
        @Nullable String consumerGroup,
        Isolation isolation,
        Duration discoveryInterval,
        boolean splitByGroup,
        boolean failOnLoss,
        long bufferBytes,
        Duration timeout)
        implements Serializable {
    /** Whether there may be lanes to read that did not exist at the start. */
    boolean follows() {
        return stop == null || stop.kind() == Bound.Kind.SEALED;
    }

    BraidClient connect() {
        return (BraidClient) Braid.connect(servers, security, timeout);
    }

    BraidConsumer newConsumer(BraidClient client) {
        return client.consumer()
                .isolation(isolation)
                .bufferBytes(bufferBytes)
                .timeout(timeout)
                .buildEmpty();
    }
}
