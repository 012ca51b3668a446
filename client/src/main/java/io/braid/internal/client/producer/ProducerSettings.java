package io.braid.internal.client.producer;

import io.braid.internal.protocol.batch.Codec;
import java.time.Duration;

/** What a {@link ProducerBuilder} was told. */
record ProducerSettings(
        Codec codec,
        int chunkBytes,
        long lingerNanos,
        long bufferBytes,
        Duration deliveryTimeout,
        long maxBlockNanos) {}
