package io.braid.internal.client.consumer;

import static java.util.Objects.requireNonNull;

import io.braid.client.Consumer;
import io.braid.client.Isolation;
import io.braid.client.LaneRange;
import io.braid.client.ResetPolicy;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.OpenParts;
import io.braid.internal.client.cluster.StoredOffsets;
import io.braid.internal.client.member.Interest;
import io.braid.internal.client.member.MemberBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;

/** Checks a consumer's settings, and finds its lanes and where it starts. */
public final class ConsumerBuilder implements Consumer.Builder {
    private final Cluster cluster;
    private final OpenParts parts;
    private final Set<String> streams = new LinkedHashSet<>();
    private final Set<StreamLane> lanes = new LinkedHashSet<>();
    private final List<Pattern> patterns = new ArrayList<>();
    private final List<LaneRange> ranges = new ArrayList<>();
    private ResetPolicy resetPolicy = ResetPolicy.FAIL;
    private Isolation isolation = Isolation.READ_COMMITTED;
    private Start start = Start.earliest();
    private long bufferBytes = 32 << 20;
    private Duration timeout = Duration.ofMinutes(1);

    public ConsumerBuilder(Cluster cluster, OpenParts parts) {
        this.cluster = cluster;
        this.parts = parts;
    }

    @Override
    public ConsumerBuilder streams(String... names) {
        return streams(List.of(names));
    }

    @Override
    public ConsumerBuilder streams(Collection<String> names) {
        names.forEach(Arguments::streamName);
        streams.addAll(names);
        return this;
    }

    @Override
    public ConsumerBuilder lanes(Collection<StreamLane> chosen) {
        chosen.forEach(lane -> Arguments.streamName(lane.stream()));
        lanes.addAll(chosen);
        return this;
    }

    @Override
    public ConsumerBuilder pattern(Pattern names) {
        patterns.add(requireNonNull(names, "pattern"));
        return this;
    }

    @Override
    public ConsumerBuilder ranges(LaneRange... chosen) {
        return ranges(List.of(chosen));
    }

    @Override
    public ConsumerBuilder ranges(Collection<LaneRange> chosen) {
        chosen.forEach(range -> Arguments.streamName(range.lane().stream()));
        ranges.addAll(chosen);
        return this;
    }

    @Override
    public ConsumerBuilder whenBehindStart(ResetPolicy policy) {
        resetPolicy = requireNonNull(policy, "policy");
        return this;
    }

    @Override
    public ConsumerBuilder from(Start newStart) {
        start = requireNonNull(newStart, "start");
        return this;
    }

    @Override
    public ConsumerBuilder isolation(Isolation level) {
        isolation = requireNonNull(level, "isolation");
        return this;
    }

    @Override
    public ConsumerBuilder bufferBytes(long bytes) {
        bufferBytes = Arguments.bufferBytes(bytes);
        return this;
    }

    @Override
    public ConsumerBuilder timeout(Duration time) {
        timeout = Arguments.timeout(time);
        return this;
    }

    @Override
    public BraidConsumer build() {
        return cluster.io().block(this::buildAsync);
    }

    /** Does not wait. */
    @Override
    public BraidConsumer buildEmpty() {
        NamePatterns names = new NamePatterns(List.copyOf(patterns));
        if (!new Subscription(streams, names, lanes, ranges).isEmpty() || !start.equals(Start.earliest())) {
            throw new IllegalArgumentException(
                    "An empty consumer has no streams, lanes or start. Use build(), or add them to the consumer.");
        }
        return BraidConsumer.empty(cluster, parts, settings(names));
    }

    @Override
    public MemberBuilder consumerGroup(String name) {
        if (!lanes.isEmpty() || !ranges.isEmpty() || (streams.isEmpty() && patterns.isEmpty())) {
            throw new IllegalArgumentException(
                    "A consumer group shares whole streams. Name streams or a pattern, and no lanes or ranges.");
        }
        ConsumerSettings settings = settings(new NamePatterns(List.of()));
        Interest interest =
                new Interest(new LinkedHashSet<>(streams), new NamePatterns(List.copyOf(patterns)), start, isolation);
        return new MemberBuilder(
                new StoredOffsets(cluster, name, timeout),
                parts,
                interest,
                () -> BraidConsumer.empty(cluster, parts, settings));
    }

    public CompletableFuture<BraidConsumer> buildAsync() {
        NamePatterns names = new NamePatterns(List.copyOf(patterns));
        Subscription subscription =
                new Subscription(new LinkedHashSet<>(streams), names, new LinkedHashSet<>(lanes), List.copyOf(ranges));
        if (subscription.isEmpty()) {
            throw new IllegalArgumentException("A consumer needs something to read. Name streams or lanes.");
        }
        ConsumerSettings settings = settings(names);
        Start from = start;
        return cluster.io().submit(() -> BraidConsumer.start(cluster, parts, settings, subscription, from));
    }

    private ConsumerSettings settings(NamePatterns names) {
        return new ConsumerSettings(bufferBytes, timeout, resetPolicy, isolation, names);
    }
}
