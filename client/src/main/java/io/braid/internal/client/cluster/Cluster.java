package io.braid.internal.client.cluster;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Network;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The nodes that a client knows, and its requests to the coordinator, which any of them passes on. Owned by the loop.
 */
public final class Cluster {
    /** How long a node may be silent before its connection is given up, and the request tried again. */
    public static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(15);

    private final IoThread io;
    private final Network network;
    private final String clusterId;
    private final Contacts contacts;
    private final Connections connections;
    private final StreamWatch alterations;
    private final ClientMeters meters = new ClientMeters();
    private final GroupHome groupHome = new GroupHome(this);

    Cluster(IoThread io, Network network, String clusterId, Address contact, List<Address> servers) {
        this.io = io;
        this.network = network;
        this.clusterId = clusterId;
        this.contacts = new Contacts(io.loop(), contact, servers);
        this.connections = newConnections(REQUEST_TIMEOUT);
        this.alterations = new StreamWatch(this, "", true);
    }

    /** For any thread. */
    public IoThread io() {
        return io;
    }

    /** For any thread. */
    public String clusterId() {
        return clusterId;
    }

    /** The one watch for altered streams that all producers and consumers share. */
    public StreamWatch alterations() {
        return alterations;
    }

    /** For any thread. */
    public ClientMeters meters() {
        return meters;
    }

    public GroupHome groupHome() {
        return groupHome;
    }

    /** A node that holds a producer back stops reading its socket, so producers and consumers each have their own. */
    public Connections newConnections(Duration timeout) {
        return newConnections(timeout, broker -> {});
    }

    /** {@code onLeft} hears of each broker whose connection was dropped because a log had moved away from it. */
    public Connections newConnections(Duration timeout, Consumer<NodeAddress> onLeft) {
        return new Connections(
                this,
                peer -> new Connection(
                        io.loop(),
                        network,
                        peer.node().address(),
                        new Hello(false, clusterId, peer.node().nodeId(), peer.core()),
                        timeout),
                onLeft);
    }

    /** One attempt to ask the coordinator, which may send the request through several nodes. */
    public <R> CompletableFuture<R> ask(Request<R> request) {
        return unlessClosed(() -> Inquiry.start(io.loop(), contacts, connections, request));
    }

    /** For a request that must not be repeated. It goes through the node that answered last. */
    public <R> CompletableFuture<R> askOnce(Request<R> request) {
        return unlessClosed(() -> Futures.call(connections.toAnyNodeAt(contacts.choose()), request));
    }

    /** Asks the coordinator until it answers or {@code timeout} has passed. */
    public <R> CompletableFuture<R> ask(Request<R> request, Duration timeout) {
        return Retry.within(io.loop(), timeout, () -> ask(request));
    }

    /** The routes of streams that must all exist. */
    public CompletableFuture<Map<String, Route>> routes(List<String> names, Duration timeout) {
        return existingRoutes(names, timeout).thenApply(routes -> {
            for (String name : names) {
                if (!routes.containsKey(name)) {
                    throw Errors.unknownStream(name);
                }
            }
            return routes;
        });
    }

    /** The routes of those names that are streams, in their order. Each page has {@code timeout} to itself. */
    public CompletableFuture<Map<String, Route>> existingRoutes(List<String> names, Duration timeout) {
        return lookUp(
                names,
                new LinkedHashMap<>(),
                Cluster::refuseHidden,
                attempt -> Retry.within(io.loop(), timeout, attempt));
    }

    /** Hands the pages of a listing to {@code onPage}, until they have {@code limit} streams or there are no more. */
    public CompletableFuture<Void> list(
            String prefix, String after, int limit, Duration timeout, Consumer<ListStreams.Result> onPage) {
        return ask(new ListStreams(prefix, after, Math.min(limit, Limits.MAX_NAMES_PER_REQUEST)), timeout)
                .thenCompose(page -> {
                    onPage.accept(page);
                    int count = page.streams().size();
                    return page.more() && count < limit
                            ? list(prefix, page.streams().get(count - 1).name(), limit - count, timeout, onPage)
                            : CompletableFuture.completedFuture(null);
                });
    }

    public void learn(NodeAddress node) {
        contacts.learn(node);
    }

    public void close() {

        connections.close();
    }

    /** Asks a log's broker once. {@code stream} is any that has a lane in the log. */
    public <R> CompletableFuture<R> ask(Route.Log log, String stream, Request<R> request) {
        return unlessClosed(() -> {
            CompletableFuture<R> response = new CompletableFuture<>();
            connections
                    .toBroker(log.broker())
                    .call(request, Unpooled.EMPTY_BUFFER, () -> Map.of(log.logId(), stream), Futures.replyTo(response));
            return response;
        });
    }

    void onSilent(NodeAddress broker) {
        contacts.onSilent(broker.address());
    }

    /** One attempt. A name that is not a stream has no route. */
    CompletableFuture<Map<String, Route>> lookUp(List<String> names) {
        return lookUp(names, Cluster::refuseHidden);
    }

    /** {@code onHidden} gets each name on which the user has no permission. Those have no route either. */
    CompletableFuture<Map<String, Route>> lookUp(List<String> names, Consumer<String> onHidden) {
        return lookUp(names, new LinkedHashMap<>(), onHidden, Supplier::get);
    }

    private static void refuseHidden(String name) {
        throw Errors.hiddenStream(name);
    }

    /** {@code attempts} runs the lookup of one page, which yields how many names it has answered. */
    private CompletableFuture<Map<String, Route>> lookUp(
            List<String> names,
            Map<String, Route> routes,
            Consumer<String> onHidden,
            Function<Supplier<CompletableFuture<Integer>>, CompletableFuture<Integer>> attempts) {
        if (names.isEmpty()) {
            return CompletableFuture.completedFuture(routes);
        }
        List<String> page = names.subList(0, Math.min(names.size(), Limits.MAX_NAMES_PER_REQUEST));
        return attempts.apply(() -> ask(new LookupStreams(page)).thenApply(answer -> {
                    answer.hidden().forEach(onHidden);
                    answer.nodes().forEach(this::learn);
                    RoutePage found = new RoutePage(answer, contacts);
                    answer.streams()
                            .forEach(stream -> routes.put(stream.stream().name(), found.routeOf(stream)));
                    return answer.answered();
                }))
                .thenCompose(answered -> lookUp(names.subList(answered, names.size()), routes, onHidden, attempts));
    }

    private <R> CompletableFuture<R> unlessClosed(Supplier<CompletableFuture<R>> call) {
        return connections.isClosed() ? CompletableFuture.failedFuture(Errors.closed("client")) : call.get();
    }
}
