package io.braid.internal.coordinator;

import static org.awaitility.Awaitility.await;

import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.ListStreams;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.StreamEntry;
import io.braid.internal.protocol.netty.NettyLoop;
import io.braid.internal.protocol.netty.NettyNetwork;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.tls.Credentials;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.ratis.util.FileUtils;

/** Voters on real Ratis servers in this process, on loopback. */
final class RatisGroup implements AutoCloseable {
    private static final int SNAPSHOT_AFTER_BYTES = 32 << 10;

    final List<Throwable> faults = new CopyOnWriteArrayList<>();
    final Map<Integer, Address> addresses = new TreeMap<>();

    private final Path root;
    private final Map<Integer, Voter> running = new ConcurrentHashMap<>();

    record Voter(NettyLoop loop, RatisConsensus consensus, Coordinator coordinator) {}

    RatisGroup(Path root, int voters) throws IOException {
        this.root = root;
        while (addresses.size() < voters) {
            moveToFreePort(addresses.size());
        }
    }

    /** Those that are running keep the address that they were started with. */
    void moveToFreePort(int nodeId) throws IOException {
        Address address;
        do {
            try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
                address = new Address("127.0.0.1", free.getLocalPort());
            }
        } while (addresses.containsValue(address));
        addresses.put(nodeId, address);
    }

    /** Starts every voter, and registers each as a broker and backup. */
    void form() throws IOException {
        for (int nodeId : addresses.keySet()) {
            start(nodeId);
        }
        addresses.keySet().forEach(nodeId -> ask(Requests.register(nodeId, 1)));
    }

    void start(int nodeId) throws IOException {
        start(nodeId, Requests.CLUSTER);
    }

    void start(int nodeId, String clusterId) throws IOException {
        try {
            create(nodeId, clusterId).start();
        } catch (IOException e) {
            stop(nodeId);
            throw e;
        }
    }

    /** Stops a voter, and deletes all that it has stored. */
    void wipe(int nodeId) throws IOException {
        stop(nodeId);
        FileUtils.deleteFully(directory(nodeId).getParent());
    }

    void rejoin(int nodeId) {
        await().atMost(Duration.ofMinutes(1)).until(create(nodeId, Requests.CLUSTER)::rejoin);
    }

    int leaderId() {
        return ask(new DescribeCluster()).leaderId();
    }

    /** A voter that has not started. */
    RatisConsensus create(int nodeId, String clusterId) {
        NettyLoop loop = NettyLoop.forSockets("coordinator-" + nodeId, faults::add);
        RatisConfig config = new RatisConfig(
                clusterId, nodeId, addresses, "127.0.0.1", root.resolve("voter" + nodeId), RaftGuard.NONE);
        RatisConsensus consensus = new RatisConsensus(config, loop, faults::add, SNAPSHOT_AFTER_BYTES);
        Coordinator coordinator = new Coordinator(
                new CoordinatorConfig(
                        clusterId,
                        nodeId,
                        List.copyOf(addresses.keySet()),
                        java.time.Duration.ofSeconds(3),
                        java.time.Duration.ofMinutes(1),
                        false),
                loop,
                new NettyNetwork(loop, Credentials.NONE),
                consensus);
        running.put(nodeId, new Voter(loop, consensus, coordinator));
        coordinator.start();
        return consensus;
    }

    void stop(int nodeId) {
        Voter voter = running.remove(nodeId);
        voter.consensus().close();
        voter.loop().close();
    }

    Voter voter(int nodeId) {
        return running.get(nodeId);
    }

    /** The response or the failure of one voter. */
    Object call(int nodeId, Request<?> request) {
        CompletableFuture<Object> outcome = new CompletableFuture<>();
        Voter voter = running.get(nodeId);
        voter.loop().execute(() -> voter.coordinator().call(request, outcome::complete, outcome::complete));
        return outcome.join();
    }

    /** Repeats the request at every voter until one gives a response. */
    @SuppressWarnings("unchecked")
    <R> R ask(Request<R> request) {
        return (R) await().atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(10))
                .until(
                        () -> running.keySet().stream()
                                .map(nodeId -> call(nodeId, request))
                                .filter(outcome -> !(outcome instanceof Failure failure && failure.retriable()))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    List<String> streams() {
        return ask(new ListStreams("", "", 10_000)).streams().stream()
                .map(StreamEntry::name)
                .toList();
    }

    /** Waits until the running voters would all write the same snapshot, byte for byte. */
    void awaitSameState() {
        await().until(() -> {
            List<byte[]> states = new ArrayList<>();
            for (Voter voter : running.values()) {
                ByteArrayOutputStream state = new ByteArrayOutputStream();
                voter.consensus().bridge().await(stateMachine -> stateMachine.snapshot(state));
                states.add(state.toByteArray());
            }
            return states.stream().allMatch(state -> Arrays.equals(state, states.get(0)));
        });
    }

    /** Ratis's directory of one voter, which has its log in "current" and its snapshot in "sm". */
    Path directory(int nodeId) {
        return root.resolve("voter" + nodeId).resolve(Requests.CLUSTER);
    }

    List<Path> files(int nodeId, String subdirectory, String prefix) throws IOException {
        return RaftDirectory.list(directory(nodeId).resolve(subdirectory)).stream()
                .filter(path -> path.getFileName().toString().startsWith(prefix))
                .toList();
    }

    @Override
    public void close() {
        List.copyOf(running.keySet()).forEach(this::stop);
    }
}
