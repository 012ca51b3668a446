package io.braid.internal.client.producer;

import io.braid.internal.protocol.batch.Codec;
import io.braid.internal.protocol.message.StreamSpec;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link ProducerBuilder} was told.
 *
 * @param missingStreams how to create a stream that does not exist, or null
 */
record ProducerSettings(
        Codec codec,
        int chunkBytes,
        long lingerNanos,
        long bufferBytes,
        Duration deliveryTimeout,
        long maxBlockNanos,
        @Nullable StreamSpec missingStreams) {
    /** The most that is added to the linger while very many chunks are open. */
    long mostCrowdNanos() {
        return lingerNanos == 0
                ? 0
                : Math.min(TimeUnit.SECONDS.toNanos(1), (deliveryTimeout.toNanos() - lingerNanos) / 8);
    }
}
