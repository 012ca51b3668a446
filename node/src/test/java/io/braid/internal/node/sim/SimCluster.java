package io.braid.internal.node.sim;

import io.braid.internal.client.BraidClient;
import io.braid.internal.coordinator.SimConsensus;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.LaneId;
import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A whole cluster on one thread, and a caller that speaks its protocol directly. */
final class SimCluster {
    static final String CLUSTER_ID = "00000000-0000-0000-0000-000000000001";

    final Simulator simulator;
    final SimLayout layout;
    final SimConsensus consensus;
    final List<SimNode> nodes;
    private final SimLoop caller;
    private final Map<Integer, Connection> connections = new HashMap<>();

    SimCluster(Simulator simulator, SimLayout layout) {
        this.simulator = simulator;
        this.layout = layout;
        this.consensus = new SimConsensus(simulator, layout.voters());
        this.caller = simulator.newProcess("caller").newLoop();
        this.nodes = IntStream.range(0, layout.nodes())
                .mapToObj(id -> new SimNode(simulator, consensus, layout, id))
                .toList();
        nodes.forEach(SimNode::start);
        awaitHealthy();
    }

    /** A cluster of the default layout as changed by {@code change}. */
    static SimCluster start(Consumer<SimLayout> change) {
        SimLayout layout = new SimLayout();
        change.accept(layout);
        return new SimCluster(new Simulator(1), layout);
    }

    static StreamSpec spec(int streamlets, int replicas, Durability durability) {
        return new StreamSpec(streamlets, 1, replicas, durability, 0, Limits.DEFAULT_MAX_RECORD_BYTES, 0);
    }

    Endpoint endpoint(int nodeId) {
        return connections.computeIfAbsent(nodeId, id -> connect(id, false));
    }

    Connection connect(int nodeId, boolean asNode) {
        Hello hello = new Hello(asNode, CLUSTER_ID, nodeId);
        return new Connection(caller, caller, SimLayout.address(nodeId), hello, Duration.ofSeconds(60));
    }

    List<Address> servers() {
        return IntStream.range(0, nodes.size()).mapToObj(SimLayout::address).toList();
    }

    BraidClient connectClient() {
        SimLoop loop = simulator.newProcess("client").newLoop();
        return await("a client", BraidClient.connectAsync(loop, loop, servers(), Duration.ofSeconds(10)));
    }

    /** Asks until the answer is no passing failure. */
    <R> Outcome<R> insist(int nodeId, Request<R> request) {
        for (int attempt = 0; attempt < 1000; attempt++) {
            Outcome<R> outcome = Outcome.of(endpoint(nodeId), request).in(simulator);
            if (outcome.succeeded() || !outcome.failure().retriable()) {
                return outcome;
            }
            simulator.runFor(Duration.ofMillis(100));
        }
        throw new AssertionError("Never answered: " + request);
    }

    <T> T await(String what, CompletableFuture<T> future) {
        simulator.runUntil(what, future::isDone);
        return future.join();
    }

    /** Creates a stream with three replicas and one lane. */
    SimLane createLane(String name) {
        return createLanes(name, spec(1, 3, Durability.REPLICATED)).get(0);
    }

    List<SimLane> createLanes(String name, StreamSpec spec) {
        insist(0, new CreateStreams(simulator.random().nextLong(), List.of(name), spec))
                .response();
        simulator.runFor(Duration.ofSeconds(1));
        return lanesOf(name);
    }

    SimLane awaitOwner(String name) {
        return awaitOwner(name, 0);
    }

    /** The lane, once its broker serves it. */
    SimLane awaitOwner(String name, int index) {
        simulator.runUntilPolled("an owner", () -> serves(lanesOf(name).get(index)));
        return lanesOf(name).get(index);
    }

    SimLane awaitMove(String name, SimLane from) {
        simulator.runUntilPolled("a move", () -> lanesOf(name).get(0).brokerId() != from.brokerId());
        return awaitOwner(name);
    }

    DescribeCluster.Result status() {
        return insist(runningNode(), new DescribeCluster()).response();
    }

    /** The other nodes that have been written to. */
    List<SimNode> otherHolders(SimLane lane) {
        return nodes.stream()
                .filter(node -> node != lane.broker() && node.metric("braid.backup.written.bytes") > 0)
                .toList();
    }

    private boolean serves(SimLane lane) {
        return lane.find(FindOffsets.LATEST).in(simulator).succeeded();
    }

    private int runningNode() {
        return nodes.stream()
                .filter(node -> node.process().isAlive() && !node.process().isPaused())
                .findFirst()
                .orElseThrow()
                .id();
    }

    List<SimLane> lanesOf(String name) {
        LookupStreams.Result routes =
                insist(runningNode(), new LookupStreams(List.of(name))).response();
        LookupStreams.StreamRoute route = routes.streams().get(0);
        List<SimLane> lanes = new ArrayList<>();
        for (int logId : route.logIds()) {
            int brokerId = routes.logs().stream()
                    .filter(log -> log.logId() == logId)
                    .findAny()
                    .orElseThrow()
                    .brokerId();
            lanes.add(new SimLane(this, LaneId.of(route.stream().streamId(), lanes.size()), logId, brokerId));
        }
        return lanes;
    }

    boolean has(String stream) {
        return !insist(runningNode(), new LookupStreams(List.of(stream)))
                .response()
                .streams()
                .isEmpty();
    }

    void alter(String name, long retentionMillis, long retentionBytes, boolean seal) {
        long streamId = LaneId.streamId(lanesOf(name).get(0).laneId());
        insist(0, new AlterStream(name, streamId, AlterStream.KEEP, retentionMillis, retentionBytes, seal))
                .response();
        simulator.runFor(Duration.ofMillis(100));
    }

    void delete(String name) {
        insist(0, new DeleteStreams(simulator.random().nextLong(), List.of(name)))
                .response();
    }

    /** The content of each file on any disk, a character to a byte. */
    Stream<String> files() {
        return nodes.stream().flatMap(SimNode::files);
    }

    long diskBytes() {
        return files().mapToLong(String::length).sum();
    }

    void killAll() {
        nodes.forEach(node -> node.process().kill());
    }

    /** Starts the nodes that are dead, and waits until every log is served again. */
    void startAll() {
        nodes.stream().filter(node -> !node.process().isAlive()).forEach(SimNode::start);
        awaitHealthy();
    }

    void awaitHealthy() {
        awaitHealthy(() -> {});
    }

    /** {@code remedy} is what the operator does every ten seconds while there are problems. */
    void awaitHealthy(Runnable remedy) {
        List<String> problems = List.of();
        for (int attempt = 1; attempt < 400; attempt++) {
            simulator.runFor(Duration.ofMillis(500));
            problems = status().problems();
            if (problems.isEmpty() && nodes.stream().allMatch(SimNode::hasJoined)) {
                return;
            }
            if (attempt % 20 == 0) {
                remedy.run();
            }
        }
        throw new AssertionError("The cluster stays unhealthy: " + problems);
    }

    long metric(String name) {
        return nodes.stream().mapToLong(node -> node.metric(name)).sum();
    }

    /** A backup of the lane's log that is not on its broker's node. It has a replica whenever R is all the backups. */
    SimNode remoteBackup(SimLane lane) {
        return nodes.get(lane.brokerId() == nodes.size() - 1 ? 0 : nodes.size() - 1);
    }
}
