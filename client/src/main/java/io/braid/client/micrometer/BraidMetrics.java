package io.braid.client.micrometer;

import static java.util.Objects.requireNonNull;

import io.braid.client.Braid;
import io.braid.internal.client.BraidClient;
import io.braid.internal.client.cluster.ClientMeters;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/**
 * The meters of one client, summed over its producers and consumers. Their number does not depend on its streams.
 *
 * <pre>{@code new BraidMetrics(braid, "billing").bindTo(registry);}</pre>
 */
public final class BraidMetrics implements MeterBinder {
    private final ClientMeters meters;
    private final Tags tags;

    /**
     * Nothing is reported before {@link #bindTo}.
     *
     * @param name the value of each meter's {@code client} tag. Clients that share a registry need names of their own.
     */
    public BraidMetrics(Braid braid, String name) {
        if (!(requireNonNull(braid, "braid") instanceof BraidClient client)) {
            throw new IllegalArgumentException("Only a client that Braid.connect has made has meters.");
        }
        this.meters = client.meters();
        this.tags = Tags.of("client", name);
    }

    @Override
    public void bindTo(MeterRegistry registry) {
        count(registry, "stored.records", "Records that were acknowledged", meters.storedRecords);
        count(registry, "failed.records", "Records whose sending has failed for good", meters.failedRecords);
        count(registry, "sent.bytes", "Bytes of chunks sent, retries included", meters.sentBytes);
        count(registry, "refused.chunks", "Attempts to send a chunk that have failed", meters.refusedChunks);
        count(registry, "fetched.bytes", "Bytes of chunks fetched", meters.fetchedBytes);
        count(registry, "polled.records", "Records that polls have returned", meters.polledRecords);
        Gauge.builder(
                        "braid.client.buffered.bytes",
                        meters.bufferedBytes,
                        each -> each.stream()
                                .mapToDouble(LongSupplier::getAsLong)
                                .sum())
                .description("Producers' memory in use")
                .tags(tags)
                .register(registry);
        Timer timer = Timer.builder("braid.client.produce")
                .description("Time from sending a produce request to its answer")
                .tags(tags)
                .register(registry);
        meters.produceTimers.add(nanos -> timer.record(nanos, TimeUnit.NANOSECONDS));
    }

    private void count(MeterRegistry registry, String name, String description, LongAdder count) {
        FunctionCounter.builder("braid.client." + name, count, LongAdder::doubleValue)
                .description(description)
                .tags(tags)
                .register(registry);
    }
}
