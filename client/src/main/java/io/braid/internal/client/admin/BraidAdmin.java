package io.braid.internal.client.admin;

import static java.util.Objects.requireNonNull;

import io.braid.client.Admin;
import io.braid.client.ClusterStatus;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamInfo;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.IoThread;
import io.braid.internal.client.cluster.PositionSearch;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.message.StreamSpec;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The admin, with a form of each call that does not wait. */
public final class BraidAdmin implements Admin {
    private final Cluster cluster;
    private final IoThread io;
    private final Duration timeout;

    public BraidAdmin(Cluster cluster) {
        this(cluster, Duration.ofSeconds(30));
    }

    private BraidAdmin(Cluster cluster, Duration timeout) {
        this.cluster = cluster;
        this.io = cluster.io();
        this.timeout = timeout;
    }

    @Override
    public BraidAdmin withTimeout(Duration newTimeout) {
        return new BraidAdmin(cluster, Arguments.timeout(newTimeout));
    }

    @Override
    public List<StreamInfo> createStreams(Collection<String> names, StreamConfig config) {
        return io.block(() -> createStreamsAsync(names, config));
    }

    public CompletableFuture<List<StreamInfo>> createStreamsAsync(Collection<String> names, StreamConfig config) {
        List<String> checked = checked(names);
        StreamSpec spec = Descriptions.specOf(config);
        if (checked.isEmpty()) {
            return CompletableFuture.completedFuture(List.of());
        }
        return io.submit(() -> cluster.ask(new CreateStreams(newRequestId(), checked, spec), timeout)
                .thenApply(result -> IntStream.range(0, checked.size())
                        .mapToObj(i -> new StreamEntry(checked.get(i), result.firstStreamId() + i, result.spec()))
                        .map(Descriptions::of)
                        .toList()));
    }

    @Override
    public void deleteStreams(Collection<String> names) {
        io.block(() -> deleteStreamsAsync(names));
    }

    public CompletableFuture<Done> deleteStreamsAsync(Collection<String> names) {
        List<String> checked = checked(names);
        return checked.isEmpty()
                ? CompletableFuture.completedFuture(Done.DONE)
                : io.submit(() -> cluster.ask(new DeleteStreams(newRequestId(), checked), timeout));
    }

    @Override
    public StreamInfo describeStream(String name) {
        return io.block(() -> describeStreamAsync(name));
    }

    public CompletableFuture<StreamInfo> describeStreamAsync(String name) {
        Arguments.streamName(name);
        return io.submit(() -> routeOf(name).thenApply(route -> Descriptions.of(route.stream())));
    }

    @Override
    public List<Position> findPositions(String stream, Start start) {
        return io.block(() -> findPositionsAsync(stream, start));
    }

    public CompletableFuture<List<Position>> findPositionsAsync(String stream, Start start) {
        Arguments.streamName(stream);
        requireNonNull(start, "start");
        return io.submit(() -> routeOf(stream)
                .thenCompose(route -> PositionSearch.find(
                        cluster, Map.of(stream, route), Route.lanesOf(route.stream()), start, timeout)));
    }

    @Override
    public List<StreamInfo> listStreams(String prefix) {
        return io.block(() -> listStreamsAsync(prefix));
    }

    public CompletableFuture<List<StreamInfo>> listStreamsAsync(String prefix) {
        requireNonNull(prefix, "prefix");
        return io.submit(() -> listRest(prefix, new ArrayList<>()));
    }

    @Override
    public ClusterStatus clusterStatus() {
        return io.block(this::clusterStatusAsync);
    }

    public CompletableFuture<ClusterStatus> clusterStatusAsync() {
        return io.submit(() -> cluster.ask(new DescribeCluster(), timeout).thenApply(result -> {
            result.nodes().forEach(node -> cluster.learn(new NodeAddress(node.nodeId(), node.address())));
            return Descriptions.of(result);
        }));
    }

    @Override
    public List<String> previewLosses() {
        return io.block(this::previewLossesAsync);
    }

    public CompletableFuture<List<String>> previewLossesAsync() {
        return io.submit(() -> cluster.ask(new AcceptLoss(false), timeout).thenApply(AcceptLoss.Result::losses));
    }

    @Override
    public List<String> acceptLosses() {
        return io.block(this::acceptLossesAsync);
    }

    /** The preview finds a node that answers. A stopped one would keep the request, and might carry it out any day. */
    public CompletableFuture<List<String>> acceptLossesAsync() {
        return io.submit(() -> cluster.ask(new AcceptLoss(false), timeout)
                .thenCompose(preview -> preview.losses().isEmpty()
                        ? CompletableFuture.completedFuture(preview)
                        : cluster.askOnce(new AcceptLoss(true)))
                .thenApply(AcceptLoss.Result::losses));
    }

    private CompletableFuture<List<StreamInfo>> listRest(String prefix, List<StreamInfo> streams) {
        String after = streams.isEmpty() ? "" : streams.get(streams.size() - 1).name();
        return cluster.ask(new ListStreams(prefix, after, Limits.MAX_NAMES_PER_REQUEST), timeout)
                .thenCompose(page -> {
                    page.streams().forEach(stream -> streams.add(Descriptions.of(stream)));
                    return page.more()
                            ? listRest(prefix, streams)
                            : CompletableFuture.completedFuture(List.copyOf(streams));
                });
    }

    private CompletableFuture<Route> routeOf(String name) {
        return cluster.routes(List.of(name), timeout).thenApply(routes -> requireNonNull(routes.get(name)));
    }

    private long newRequestId() {
        return io.loop().random().nextLong();
    }

    private static List<String> checked(Collection<String> names) {
        Arguments.inRange("The number of streams in one call", names.size(), 0, Limits.MAX_NAMES_PER_REQUEST);
        Set<String> distinct = new LinkedHashSet<>();
        for (String name : names) {
            if (!distinct.add(Arguments.streamName(name))) {
                throw new IllegalArgumentException("The stream '" + name + "' is named twice.");
            }
        }
        return List.copyOf(distinct);
    }
}
