package io.braid.internal.flink.sink;

import io.braid.client.Braid;
import io.braid.client.Compression;
import io.braid.client.Producer;
import io.braid.client.Security;
import io.braid.client.StreamConfig;
import java.io.Serializable;
import java.time.Duration;
import org.apache.flink.connector.base.DeliveryGuarantee;
import org.jspecify.annotations.Nullable;

/**
 * What a sink's builder was told.
 *
 * @param ids null unless the guarantee is exactly-once
 * @param missingStreams how to create a stream that does not exist, or null
 */
public record SinkSettings(
        String servers,
        Security security,
        DeliveryGuarantee guarantee,
        @Nullable TransactionalIds ids,
        Duration transactionTimeout,
        Compression compression,
        int chunkBytes,
        Duration linger,
        long bufferBytes,
        Duration deliveryTimeout,
        @Nullable StreamConfig missingStreams)
        implements Serializable {
    public static final Duration DEFAULT_DELIVERY_TIMEOUT = Duration.ofMinutes(2);

    Braid connect() {
        return Braid.connect(servers, security, deliveryTimeout);
    }

    Producer.Builder producer(Braid braid) {
        Producer.Builder builder = braid.producer()
                .compression(compression)
                .chunkBytes(chunkBytes)
                .linger(linger)
                .bufferBytes(bufferBytes)
                .deliveryTimeout(deliveryTimeout)
                // A full buffer is back-pressure. The records in it fail first, and with the real cause.
                .maxBlock(deliveryTimeout.multipliedBy(2));
        return missingStreams == null ? builder : builder.createMissingStreams(missingStreams);
    }
}
