package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.Register;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.ResolveReplicas;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.SimProcess;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Coordinators and fake nodes in the simulator, and a caller that goes to the leader. */
final class SimGroup {
    static final int REPAIR_DELAY_SECONDS = 20;

    final Simulator simulator;
    final SimConsensus consensus;

    /** What the nodes do when they are asked to restore a replica. */
    Consumer<FakeNode.Restoring> onRestore = FakeNode.Restoring::succeed;

    private final boolean autoBalance;
    private final List<Integer> voterIds;
    private final Map<Integer, Voter> voters = new TreeMap<>();
    private final Map<Integer, FakeNode> nodes = new TreeMap<>();

    /** The consensus has a process of its own, so that the coordinator's can stall without losing the lead. */
    private record Voter(Coordinator coordinator, SimLoop loop, SimProcess consensusProcess) {}

    SimGroup(long seed, int voterCount) {
        this(seed, voterCount, false);
    }

    SimGroup(long seed, int voterCount, boolean autoBalance) {
        this.autoBalance = autoBalance;
        simulator = new Simulator(seed);
        consensus = new SimConsensus(simulator, voterCount);
        voterIds = IntStream.range(0, voterCount).boxed().toList();
        voterIds.forEach(this::start);
    }

    /** One voter, and nodes 0 to {@code nodes - 1} registered as brokers and backups with incarnation 1. */
    static SimGroup withNodes(int nodes) {
        return new SimGroup(1, 1).registerNodes(nodes);
    }

    SimGroup registerNodes(int count) {
        IntStream.range(0, count).forEach(nodeId -> join(Requests.register(nodeId, 1)));
        return this;
    }

    /** Registers a broker and backup with one shared log in each of the racks. */
    SimGroup registerIn(String... racks) {
        for (int nodeId = 0; nodeId < racks.length; nodeId++) {
            join(Requests.register(nodeId, 1, racks[nodeId], Requests.BROKER_AND_BACKUP, 1));
        }
        return this;
    }

    /** Starts a run of a node. If the last one is alive at that address, the change is too quick to be noticed. */
    Register.Result join(Register request) {
        FakeNode node = nodes.get(request.nodeId());
        if (node == null
                || !node.process.isAlive()
                || !node.registration.address().equals(request.address())) {
            node = new FakeNode(simulator, request, this::passToLeader, restoring -> onRestore.accept(restoring));
            nodes.put(request.nodeId(), node);
        }
        node.registration = request;
        Register.Result result = ask(request);
        heartbeat(request.nodeId());
        return result;
    }

    FakeNode node(int nodeId) {
        return nodes.get(nodeId);
    }

    /** Kills the nodes, but not their voters, and waits until they are known to be down. */
    void crash(int... nodeIds) {
        for (int nodeId : nodeIds) {
            node(nodeId).process.kill();
            await("node " + nodeId + " is down", () -> isDown(nodeId));
        }
    }

    /** Starts a voter. */
    void start(int nodeId) {
        SimLoop loop = simulator.newProcess("node" + nodeId).newLoop();
        SimProcess consensusProcess = simulator.newProcess("node" + nodeId);
        CoordinatorConfig config = new CoordinatorConfig(
                Requests.CLUSTER,
                nodeId,
                voterIds,
                Duration.ofSeconds(3),
                Duration.ofSeconds(REPAIR_DELAY_SECONDS),
                autoBalance);
        Coordinator coordinator =
                new Coordinator(config, loop, loop, consensus.join(nodeId, consensusProcess.newLoop()));
        coordinator.start();
        voters.put(nodeId, new Voter(coordinator, loop, consensusProcess));
    }

    /** Kills a voter, but not its node. */
    void kill(int nodeId) {
        processOf(nodeId).kill();
        voters.get(nodeId).consensusProcess().kill();
    }

    SimProcess processOf(int voterId) {
        return voters.get(voterId).loop().process();
    }

    Coordinator voter(int nodeId) {
        return voters.get(nodeId).coordinator();
    }

    int leaderId() {
        simulator.runUntil("a leader", () -> consensus.leaderId() >= 0 && leads(consensus.leaderId()));
        return consensus.leaderId();
    }

    <R> Outcome<R> send(Request<R> request) {
        return Outcome.of(voter(leaderId()), request);
    }

    <R> R ask(Request<R> request) {
        return send(request).in(simulator).response();
    }

    /** Returns the message of the refusal. */
    String refusal(Request<?> request, ErrorCode expected) {
        Failure failure = send(request).in(simulator).failure();
        assertThat(failure.error()).as(failure.message()).isEqualTo(expected);
        return failure.message();
    }

    /** Has the node send a heartbeat now. */
    void heartbeat(int nodeId) {
        ask(node(nodeId).heartbeat());
    }

    WatchLogs.Result watch(int nodeId) {
        return ask(new WatchLogs(nodeId, node(nodeId).registration.incarnation(), 0, 0));
    }

    /** Has each broker commit an empty verdict for its logs, and say that it serves them. */
    void recoverLogsOn(int... nodeIds) {
        for (int nodeId : nodeIds) {
            List<WatchLogs.Assignment> logs = watch(nodeId).logs();
            logs.forEach(log -> ask(new AdvanceLog(log.logId(), log.epoch(), List.of(), 0, 0, new int[0])));
            node(nodeId).servingLogs =
                    logs.stream().mapToInt(WatchLogs.Assignment::logId).toArray();
            heartbeat(nodeId);
        }
    }

    boolean isDown(int nodeId) {
        return Arrays.stream(watch(nodeId).down()).anyMatch(downId -> downId == nodeId);
    }

    DescribeCluster.Result status() {
        return ask(new DescribeCluster());
    }

    void await(String what, BooleanSupplier condition) {
        simulator.runUntilPolled(what, condition);
    }

    int[] logsOf(String stream) {
        return ask(Requests.lookup(stream)).streams().get(0).logIds();
    }

    /** The broker of each lane of the streams. */
    List<Integer> brokersOf(List<String> streams) {
        LookupStreams.Result routes = ask(new LookupStreams(streams));
        Map<Integer, Integer> brokers = new HashMap<>();
        routes.logs().forEach(log -> brokers.put(log.logId(), log.brokerId()));
        return routes.streams().stream()
                .flatMap(route -> Arrays.stream(route.logIds()).mapToObj(brokers::get))
                .toList();
    }

    void runSeconds(int seconds) {
        simulator.runFor(Duration.ofSeconds(seconds));
    }

    private void passToLeader(Heartbeat heartbeat) {
        Voter leader = voters.get(consensus.leaderId());
        if (leader != null) {
            leader.loop().execute(() -> leader.coordinator().call(heartbeat, done -> {}, failure -> {}));
        }
    }

    private boolean leads(int nodeId) {
        List<Object> answers = new ArrayList<>();
        voter(nodeId).call(new ResolveReplicas(nodeId, new long[0]), answers::add, failure -> {});
        return processOf(nodeId).isAlive() && !answers.isEmpty();
    }
}
