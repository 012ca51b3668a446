package io.braid.internal.client.cluster;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.NodeAddress;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.runtime.Network;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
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

    Cluster(IoThread io, Network network, String clusterId, Address contact, List<Address> servers) {
        this.io = io;
        this.network = network;
        this.clusterId = clusterId;
        this.contacts = new Contacts(io.loop(), contact, servers);
        this.connections = newConnections(REQUEST_TIMEOUT);
    }

    /** For any thread. */
    public IoThread io() {
        return io;
    }

    /** A node that holds a producer back stops reading its socket, so producers and consumers each have their own. */
    public Connections newConnections(Duration timeout) {
        return newConnections(timeout, broker -> {});
    }

    /** {@code onLeft} hears of each broker whose connection was dropped because a log had moved away from it. */
    public Connections newConnections(Duration timeout, Consumer<NodeAddress> onLeft) {
        return new Connections(
                this,
                node -> new Connection(
                        io.loop(), network, node.address(), new Hello(false, clusterId, node.nodeId()), timeout),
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
        return Retry.within(io.loop(), timeout, () -> lookUp(names)).thenApply(routes -> {
            for (String name : names) {
                if (!routes.containsKey(name)) {
                    throw Errors.unknownStream(name);
                }
            }
            return routes;
        });
    }

    public void learn(NodeAddress node) {
        contacts.learn(node);
    }

    public void close() {

        connections.close();
    }

    /** Asks a log's broker once. {@code stream} is any that has a lane in the log. */
    <R> CompletableFuture<R> ask(Route.Log log, String stream, Request<R> request) {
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
        return lookUp(names, new LinkedHashMap<>());
    }

    private CompletableFuture<Map<String, Route>> lookUp(List<String> names, Map<String, Route> routes) {
        if (names.isEmpty()) {
            return CompletableFuture.completedFuture(routes);
        }
        List<String> page = names.subList(0, Math.min(names.size(), Limits.MAX_NAMES_PER_REQUEST));
        return ask(new LookupStreams(page)).thenCompose(result -> {
            result.nodes().forEach(this::learn);
            Map<Integer, Route.Log> logs = new HashMap<>();
            result.logs().forEach(log -> logs.put(log.logId(), new Route.Log(log.logId(), brokerOf(log))));
            for (LookupStreams.StreamRoute stream : result.streams()) {
                List<Route.Log> byLane = Arrays.stream(stream.logIds())
                        .mapToObj(logId -> requireNonNull(logs.get(logId)))
                        .toList();
                routes.put(stream.stream().name(), new Route(stream.stream(), byLane));
            }
            return lookUp(names.subList(result.answered(), names.size()), routes);
        });
    }

    private NodeAddress brokerOf(LookupStreams.LogRoute log) {
        NodeAddress broker = contacts.node(log.brokerId());
        if (broker == null) {
            throw new BraidException(Reason.UNAVAILABLE, "Virtual log " + log.logId() + " has no broker.");
        }
        return broker;
    }

    private <R> CompletableFuture<R> unlessClosed(Supplier<CompletableFuture<R>> call) {
        return connections.isClosed() ? CompletableFuture.failedFuture(Errors.closed("client")) : call.get();
    }
}
