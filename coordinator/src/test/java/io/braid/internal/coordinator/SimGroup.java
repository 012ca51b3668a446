package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.ResolveReplicas;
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
import java.util.stream.IntStream;

/** Coordinators in the simulator, and a caller that goes to their leader. */
final class SimGroup {
    final Simulator simulator;
    final SimConsensus consensus;

    private final List<Integer> voterIds;
    private final Map<Integer, SimProcess> processes = new TreeMap<>();
    private final Map<Integer, Coordinator> coordinators = new TreeMap<>();

    SimGroup(long seed, int voters) {
        simulator = new Simulator(seed);
        consensus = new SimConsensus(simulator, voters);
        voterIds = IntStream.range(0, voters).boxed().toList();
        voterIds.forEach(this::start);
    }

    /** One voter, and nodes 0 to {@code nodes - 1} registered as brokers and backups with incarnation 1. */
    static SimGroup withNodes(int nodes) {
        return new SimGroup(1, 1).registerNodes(nodes);
    }

    SimGroup registerNodes(int nodes) {
        IntStream.range(0, nodes).forEach(nodeId -> ask(Requests.register(nodeId, 1)));
        return this;
    }

    void start(int nodeId) {
        SimProcess process = simulator.newProcess("node" + nodeId);
        SimLoop loop = process.newLoop();
        Coordinator coordinator = new Coordinator(
                new CoordinatorConfig(
                        Requests.CLUSTER,
                        nodeId,
                        voterIds,
                        java.time.Duration.ofSeconds(3),
                        java.time.Duration.ofMinutes(1)),
                loop,
                loop,
                consensus.join(nodeId, loop));
        coordinator.start();
        processes.put(nodeId, process);
        coordinators.put(nodeId, coordinator);
    }

    void kill(int nodeId) {
        processes.get(nodeId).kill();
    }

    Coordinator voter(int nodeId) {
        return coordinators.get(nodeId);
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

    void heartbeat(int nodeId, int... servingLogs) {
        ask(new Heartbeat(nodeId, 1, Requests.FREE_BYTES, servingLogs, List.of(), false, new long[0]));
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

    private boolean leads(int nodeId) {
        List<Object> answers = new ArrayList<>();
        voter(nodeId).call(new ResolveReplicas(nodeId, new long[0]), answers::add, failure -> {});
        return processes.get(nodeId).isAlive() && !answers.isEmpty();
    }
}
