package io.braid.internal.client.admin;

import static java.util.Objects.requireNonNull;

import io.braid.client.Admin;
import io.braid.client.ClusterStatus;
import io.braid.client.ConsumerGroupInfo;
import io.braid.client.GroupInfo;
import io.braid.client.Isolation;
import io.braid.client.Position;
import io.braid.client.RebalanceResult;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamInfo;
import io.braid.client.StreamLane;
import io.braid.client.StreamUsage;
import io.braid.client.TransactionInfo;
import io.braid.client.TransactionToken;
import io.braid.client.Users;
import io.braid.internal.client.Arguments;
import io.braid.internal.client.cluster.Cluster;
import io.braid.internal.client.cluster.Futures;
import io.braid.internal.client.cluster.IoThread;
import io.braid.internal.client.cluster.PositionSearch;
import io.braid.internal.client.cluster.Route;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.ChangeNode;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ListLogs;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Rebalance;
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
import java.util.function.UnaryOperator;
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
                        .mapToObj(
                                i -> new StreamEntry(checked.get(i), result.firstStreamId() + i, result.spec(), false))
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
    public StreamInfo alterStream(String name, UnaryOperator<StreamConfig> change) {
        Arguments.streamName(name);
        requireNonNull(change, "change");
        // The user's function runs on the user's thread.
        AlterStream request = Descriptions.alterationOf(io.await(() -> routeOf(name)).stream(), change);
        return Descriptions.of(io.await(() -> cluster.ask(request, timeout)));
    }

    @Override
    public List<Position> sealStream(String name) {
        return io.block(() -> sealStreamAsync(name));
    }

    public CompletableFuture<List<Position>> sealStreamAsync(String name) {
        Arguments.streamName(name);
        int keep = AlterStream.KEEP;
        return io.submit(() -> routeOf(name)
                .thenCompose(route ->
                        cluster.ask(new AlterStream(name, route.stream().streamId(), keep, keep, keep, true), timeout))
                .thenCompose(ended -> FinalEnds.await(cluster, ended, timeout)));
    }

    @Override
    public List<Position> trimStream(String name, Start start) {
        return io.block(() -> trimStreamAsync(name, start));
    }

    public CompletableFuture<List<Position>> trimStreamAsync(String name, Start start) {
        Arguments.streamName(name);
        requireNonNull(start, "start");
        return io.submit(() -> routeOf(name)
                .thenCompose(route -> find(route, start)
                        .thenCompose(targets -> Trim.run(cluster, Map.of(name, route), targets, timeout))));
    }

    @Override
    public List<Position> trimLanes(Collection<Position> positions) {
        return io.block(() -> trimLanesAsync(positions));
    }

    public CompletableFuture<List<Position>> trimLanesAsync(Collection<Position> positions) {
        List<Position> targets = Arguments.positions(positions);
        List<String> names = targets.stream().map(Position::stream).distinct().toList();
        return io.submit(() ->
                cluster.routes(names, timeout).thenCompose(routes -> Trim.run(cluster, routes, targets, timeout)));
    }

    @Override
    public Map<String, StreamUsage> usage(Collection<String> names) {
        return io.block(() -> usageAsync(names));
    }

    public CompletableFuture<Map<String, StreamUsage>> usageAsync(Collection<String> names) {
        List<String> checked =
                names.stream().distinct().map(Arguments::streamName).toList();
        return io.submit(() -> cluster.existingRoutes(checked, timeout)
                .thenCompose(routes -> UsageSurvey.run(cluster, routes, timeout)));
    }

    @Override
    public List<GroupInfo> listGroups(StreamLane lane) {
        return io.block(() -> listGroupsAsync(lane));
    }

    public CompletableFuture<List<GroupInfo>> listGroupsAsync(StreamLane lane) {
        Arguments.streamName(lane.stream());
        return io.submit(() ->
                routeOf(lane.stream()).thenCompose(route -> new GroupListing(cluster, route, lane, 0, timeout).run()));
    }

    @Override
    public List<GroupInfo> listGroups(String stream, int streamlet) {
        return io.block(() -> listGroupsAsync(stream, streamlet));
    }

    public CompletableFuture<List<GroupInfo>> listGroupsAsync(String stream, int streamlet) {
        Arguments.streamName(stream);
        Arguments.notNegative("A streamlet", streamlet);
        return io.submit(() -> routeOf(stream).thenCompose(route -> {
            List<CompletableFuture<List<GroupInfo>>> lanes = IntStream.range(
                            0, route.stream().spec().activeGroups())
                    .mapToObj(lane ->
                            new GroupListing(cluster, route, new StreamLane(stream, streamlet, lane), 0, timeout).run())
                    .toList();
            return Futures.all(lanes)
                    .thenApply(done ->
                            lanes.stream().flatMap(lane -> lane.join().stream()).toList());
        }));
    }

    @Override
    public List<Position> findPositions(String stream, Start start) {
        return io.block(() -> findPositionsAsync(stream, start));
    }

    public CompletableFuture<List<Position>> findPositionsAsync(String stream, Start start) {
        Arguments.streamName(stream);
        requireNonNull(start, "start");
        return io.submit(() -> routeOf(stream).thenCompose(route -> find(route, start)));
    }

    @Override
    public List<StreamInfo> listStreams(String prefix, String after, int limit) {
        return io.block(() -> listStreamsAsync(prefix, after, limit));
    }

    public CompletableFuture<List<StreamInfo>> listStreamsAsync(String prefix) {
        return listStreamsAsync(prefix, "", Integer.MAX_VALUE);
    }

    public CompletableFuture<List<StreamInfo>> listStreamsAsync(String prefix, String after, int limit) {
        requireNonNull(prefix, "prefix");
        requireNonNull(after, "after");
        Arguments.inRange("The most streams for a page", limit, 1, Integer.MAX_VALUE);
        List<StreamEntry> streams = new ArrayList<>();
        return io.submit(() -> cluster.list(prefix, after, limit, timeout, page -> streams.addAll(page.streams()))
                .thenApply(done -> streams.stream().map(Descriptions::of).toList()));
    }

    @Override
    public List<String> listConsumerGroups() {
        return io.block(() -> consumerGroups().list());
    }

    @Override
    public ConsumerGroupInfo describeConsumerGroup(String consumerGroup) {
        return io.block(() -> consumerGroups().describe(consumerGroup));
    }

    @Override
    public void deleteConsumerGroup(String consumerGroup) {
        io.block(() -> consumerGroups().delete(consumerGroup));
    }

    @Override
    public List<Position> committedPositions(String consumerGroup) {
        return io.block(() -> consumerGroups().committed(consumerGroup));
    }

    @Override
    public void commitPositions(String consumerGroup, Collection<Position> positions) {
        io.block(() -> consumerGroups().commit(consumerGroup, positions));
    }

    public ConsumerGroupAdmin consumerGroups() {
        return new ConsumerGroupAdmin(cluster, timeout);
    }

    @Override
    public RebalanceResult rebalance() {
        return io.block(this::rebalanceAsync);
    }

    /** The status goes first, so that a cluster which does not answer is given up after the plain time-out. */
    public CompletableFuture<RebalanceResult> rebalanceAsync() {
        Rebalance request = new Rebalance();
        return io.submit(() -> cluster.ask(new DescribeCluster(), timeout)
                .thenCompose(status -> cluster.ask(request, timeout.plusMillis(request.waitMillis())))
                .thenApply(Descriptions::of));
    }

    @Override
    public void drainNode(int nodeId) {
        io.block(() -> changeNodeAsync(nodeId, ChangeNode.Action.DRAIN));
    }

    @Override
    public void resumeNode(int nodeId) {
        io.block(() -> changeNodeAsync(nodeId, ChangeNode.Action.RESUME));
    }

    @Override
    public void removeNode(int nodeId) {
        io.block(() -> changeNodeAsync(nodeId, ChangeNode.Action.REMOVE));
    }

    public CompletableFuture<Done> changeNodeAsync(int nodeId, ChangeNode.Action action) {
        Arguments.notNegative("A node id", nodeId);
        return io.submit(() -> cluster.ask(new ChangeNode(nodeId, action), timeout));
    }

    @Override
    public List<TransactionInfo> listTransactions(String idPrefix) {
        return io.block(() -> transactions().list(idPrefix));
    }

    @Override
    public void commitTransaction(TransactionToken token) {
        io.block(() -> transactions().decide(token, true));
    }

    @Override
    public void abortTransaction(TransactionToken token) {
        io.block(() -> transactions().decide(token, false));
    }

    @Override
    public int abortTransactions(String idPrefix) {
        return io.block(() -> transactions().abortAll(idPrefix));
    }

    /** For the console. */
    public ListLogs.Result listLogs(int after, int limit) {
        return io.await(() -> cluster.ask(new ListLogs(after, limit), timeout));
    }

    @Override
    public Users users() {
        return new UserAdmin(cluster, timeout);
    }

    public TransactionAdmin transactions() {
        return new TransactionAdmin(cluster, timeout);
    }

    @Override
    public ClusterStatus clusterStatus() {
        return io.block(this::clusterStatusAsync);
    }

    public CompletableFuture<ClusterStatus> clusterStatusAsync() {
        return io.submit(() -> cluster.ask(new DescribeCluster(), timeout).thenApply(result -> {
            result.nodes().forEach(node -> cluster.learn(new NodeAddress(node.nodeId(), node.address())));
            return Descriptions.of(result, cluster);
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

    private CompletableFuture<List<Position>> find(Route route, Start start) {
        return new PositionSearch(cluster, name -> route, name -> false, Isolation.READ_COMMITTED, timeout)
                .find(Route.lanesOf(route.stream()), start, false);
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
