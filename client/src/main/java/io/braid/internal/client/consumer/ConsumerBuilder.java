package io.braid.internal.client.consumer;

import io.braid.client.LaneRange;
import io.braid.client.ResetPolicy;

import static java.util.Objects.requireNonNull;

import io.braid.client.Consumer;
import io.braid.client.Start;
import io.braid.client.StreamLane;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.OpenParts;
import io.braid.internal.client.cluster.PositionSearch;
import io.braid.internal.client.cluster.Route;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Checks a consumer's settings, and finds its lanes and where it starts. */
public final class ConsumerBuilder implements Consumer.Builder {
    private final Cluster cluster;
    private final OpenParts parts;
    private final Set<String> streams = new LinkedHashSet<>();
    private final Set<StreamLane> lanes = new LinkedHashSet<>();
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

    @Override public ConsumerBuilder pattern(java.util.regex.Pattern names) { throw new UnsupportedOperationException("Not built yet."); }
@Override public ConsumerBuilder ranges(Collection<LaneRange> ranges) { throw new UnsupportedOperationException("Not built yet."); }
@Override public ConsumerBuilder whenBehindStart(ResetPolicy policy) { throw new UnsupportedOperationException("Not built yet."); }
@Override public ConsumerBuilder from(Start newStart) {
        start = requireNonNull(newStart, "start");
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

    public CompletableFuture<BraidConsumer> buildAsync() {
        if (streams.isEmpty() && lanes.isEmpty()) {
            throw new IllegalArgumentException("A consumer needs something to read. Name streams or lanes.");
        }
        List<String> whole = List.copyOf(streams);
        List<StreamLane> chosen = List.copyOf(lanes);
        List<String> names = Stream.concat(whole.stream(), chosen.stream().map(StreamLane::stream))
                .distinct()
                .toList();
        Start from = start;
        ConsumerSettings settings = new ConsumerSettings(bufferBytes, timeout);
        return cluster.io()
                .submit(() -> cluster.routes(names, settings.timeout())
                        .thenCompose(routes -> new PositionSearch(cluster, routes::get, name -> false, settings.timeout()).find(lanesOf(routes, whole, chosen), from, false)
                                .thenApply(positions ->
                                        BraidConsumer.start(cluster, parts, settings, routes, positions))));
    }

    private static List<StreamLane> lanesOf(Map<String, Route> routes, List<String> whole, List<StreamLane> chosen) {
        Set<StreamLane> all = new LinkedHashSet<>();
        whole.forEach(name -> all.addAll(Route.lanesOf(requireNonNull(routes.get(name)).stream())));
        all.addAll(chosen);
        return List.copyOf(all);
    }
}
