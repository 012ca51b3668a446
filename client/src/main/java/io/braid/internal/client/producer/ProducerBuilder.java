package io.braid.internal.client.producer;

import io.braid.client.Compression;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import io.braid.client.TransactionalProducer;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.admin.Descriptions;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.OpenParts;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.batch.Codec;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.StreamSpec;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Checks a producer's settings. */
public final class ProducerBuilder implements Producer.Builder {
    private final Cluster cluster;
    private final OpenParts parts;
    private Codec codec = Codec.NONE;
    private int chunkBytes = 64 << 10;
    private Duration linger = Duration.ofMillis(1);
    private long bufferBytes = 32 << 20;
    private Duration deliveryTimeout = Duration.ofMinutes(2);
    private long maxBlockNanos = TimeUnit.MINUTES.toNanos(1);

    private @Nullable StreamSpec missingStreams;

    public ProducerBuilder(Cluster cluster, OpenParts parts) {
        this.cluster = cluster;
        this.parts = parts;
    }

    @Override
    public ProducerBuilder compression(Compression compression) {
        codec = Codec.valueOf(compression.name());
        return this;
    }

    @Override
    public ProducerBuilder chunkBytes(int bytes) {
        chunkBytes = checkChunkBytes(bytes);
        return this;
    }

    @Override
    public ProducerBuilder linger(Duration time) {
        linger = checkLinger(time);
        return this;
    }

    @Override
    public ProducerBuilder bufferBytes(long bytes) {
        bufferBytes = Arguments.bufferBytes(bytes);
        return this;
    }

    @Override
    public ProducerBuilder deliveryTimeout(Duration time) {
        deliveryTimeout = checkDeliveryTimeout(time);
        return this;
    }

    @Override
    public ProducerBuilder maxBlock(Duration time) {
        maxBlockNanos = Arguments.waitNanos("The time to wait for room", time);
        return this;
    }

    @Override
    public ProducerBuilder createMissingStreams(StreamConfig config) {
        missingStreams = Descriptions.specOf(config);
        return this;
    }

    @Override
    public BraidProducer build() {
        BraidProducer producer = new BraidProducer(cluster, parts, new Dispatcher(cluster, settings(), null));
        parts.add(producer);
        return producer;
    }

    @Override
    public TransactionalProducer buildTransactional(String transactionalId, Duration transactionTimeout) {
        return cluster.io().block(() -> buildTransactionalAsync(transactionalId, transactionTimeout));
    }

    public CompletableFuture<BraidTransactionalProducer> buildTransactionalAsync(
            String transactionalId, Duration transactionTimeout) {
        Arguments.faultless(ClaimTransactionalId.idFault(transactionalId));
        checkTransactionTimeout(transactionTimeout);
        ProducerSettings settings = settings();
        return cluster.io()
                .submit(() -> BraidTransactionalProducer.start(
                        cluster, parts, settings, transactionalId, transactionTimeout));
    }

    public static int checkChunkBytes(int bytes) {
        Arguments.bytesInRange("The chunk size", bytes, 64, 1 << 20);
        return bytes;
    }

    public static Duration checkLinger(Duration time) {
        return Arguments.timeInRange("The linger", time, Duration.ZERO, Duration.ofMinutes(1));
    }

    public static Duration checkDeliveryTimeout(Duration time) {
        return Arguments.timeInRange("The delivery time-out", time, Duration.ofMillis(1), Limits.MAX_DELIVERY_TIMEOUT);
    }

    public static Duration checkTransactionTimeout(Duration time) {
        return Arguments.timeInRange(
                "The transaction time-out",
                time,
                ClaimTransactionalId.SHORTEST_TIMEOUT,
                ClaimTransactionalId.LONGEST_TIMEOUT);
    }

    public static void checkLingerFits(Duration linger, Duration deliveryTimeout) {
        if (deliveryTimeout.compareTo(linger) <= 0) {
            throw new IllegalArgumentException("The delivery time-out (" + Arguments.format(deliveryTimeout)
                    + ") must be longer than the linger (" + Arguments.format(linger) + ").");
        }
    }

    private ProducerSettings settings() {
        checkLingerFits(linger, deliveryTimeout);
        return new ProducerSettings(
                codec, chunkBytes, linger.toNanos(), bufferBytes, deliveryTimeout, maxBlockNanos, missingStreams);
    }
}
