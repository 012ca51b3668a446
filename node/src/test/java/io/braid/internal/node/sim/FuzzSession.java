package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.batch.KeyHash;
import io.braid.internal.protocol.fuzz.Choices;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.CreateConsumerGroupHome;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.MessageType;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.rpc.Frames;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.runtime.Address;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.wire.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;

/** A new cluster with a few records, and clients that take the steps of one input. */
final class FuzzSession {
    /** What a step's first byte picks. */
    enum Step {
        NATIVE,
        KAFKA,
        GARBLED_NATIVE,
        GARBLED_KAFKA,
        RAW,
        FILL,
        DISCONNECT,
        /** Of the other nodes, if there are any, until the next restart. */
        OUTAGE,
        RESTART
    }

    static final List<Step> STEPS = Stream.of(
                    Stream.of(Step.values()),
                    Collections.nCopies(10, Step.NATIVE).stream(),
                    Collections.nCopies(13, Step.KAFKA).stream())
            .flatMap(Function.identity())
            .toList();

    private static final List<Integer> PAUSES_MILLIS =
            List.of(40, 40, 40, 0, 0, 0, 0, 1, 1, 5, 5, 40, 40, 300, 600, 7000);
    private static final long MOST_NANOS = TimeUnit.SECONDS.toNanos(20);
    private static final int SOCKETS = 3;
    private static final int MOST_RESTARTS = 2;

    final SimCluster cluster;
    final List<FuzzSocket> roughSockets = new ArrayList<>();
    long sentBytes;

    /** Only a garbled request can make more than a few. */
    long mostLanes;

    private final List<ApiVersionsResponseData.ApiVersion> apis;
    private final SimLoop loop;
    private final FuzzValues values = new FuzzValues();
    private final Map<Integer, Connection> connections = new HashMap<>();
    private final Map<Integer, FuzzSocket> kafkaSockets = new HashMap<>();
    private final SimLane filled;
    private int filledChunks;
    private int restarts;

    FuzzSession(int brokers, List<ApiVersionsResponseData.ApiVersion> apis) {
        this.apis = apis;
        cluster = SimCluster.start(layout -> {
            layout.brokers = brokers;
            layout.cores = brokers == 1 ? 2 : 1;
        });
        loop = cluster.simulator.newProcess("fuzzer").newLoop();
        cluster.insist(0, new CreateStreams(1, List.of("a", "b"), SimCluster.spec(2, 0, Durability.REPLICATED)))
                .response();
        cluster.insist(0, new CreateConsumerGroupHome()).response();
        List<SimLane> lanes = new ArrayList<>(cluster.lanesOf("a"));
        lanes.addAll(cluster.lanesOf("b"));
        List<SimLane> home = cluster.lanesOf(ConsumerGroupRequest.HOME_STREAM);
        values.set("laneid", lanes.stream().mapToLong(SimLane::laneId).toArray());
        values.set("streamid", 1, 2, 4);
        values.set("logid", lanes.stream().mapToLong(SimLane::logId).distinct().toArray());
        values.set(
                "homelogid",
                Stream.of("a", "b")
                        .mapToLong(name -> home.get(KeyHash.streamlet(StandardCharsets.UTF_8.encode(name), home.size()))
                                .logId())
                        .toArray());
        filled = cluster.awaitOwner("a");
        fill(3, 10);
    }

    void take(Choices choices) {
        Step step = choices.of(STEPS);
        int type = choices.below(256);
        int pauseMillis = choices.of(PAUSES_MILLIS);
        int socket = choices.below(SOCKETS);
        int nodeId = socket % cluster.nodes.size();
        switch (step) {
            case NATIVE -> sendNative(socket, nodeId, type, choices);
            case KAFKA -> kafkaSocket(socket, nodeId).send(kafkaFrame(type, choices));
            case GARBLED_NATIVE -> sendRough(SimLayout.address(nodeId), garbledNative(type, choices));
            case GARBLED_KAFKA -> {
                Choices edits = new Choices(choices.bytes(12));
                ByteBuf frame = kafkaFrame(type, choices);
                edits.garble(frame);
                sendRough(SimLayout.kafkaAddress(nodeId), frame);
            }
            case RAW ->
                sendRough(
                        type % 3 == 0 ? SimLayout.kafkaAddress(nodeId) : SimLayout.address(nodeId),
                        (type % 3 == 1 ? greeting() : Unpooled.buffer()).writeBytes(choices.rest()));
            case FILL -> fill(20, 4000);
            case DISCONNECT -> disconnect();
            case OUTAGE ->
                cluster.nodes.stream()
                        .filter(node -> node.id() != nodeId && node.process().isAlive())
                        .limit(1 + type % 2)
                        .forEach(node -> node.process().kill());
            case RESTART -> {
                if (restarts++ < MOST_RESTARTS) {
                    restart(cluster.nodes.get(nodeId));
                }
            }
        }
        cluster.simulator.runFor(
                Duration.ofMillis(cluster.simulator.nanoTime() < MOST_NANOS ? pauseMillis : Math.min(pauseMillis, 40)));
    }

    boolean wasHungUpOn() {
        return roughSockets.stream().anyMatch(FuzzSocket::isHungUp);
    }

    /** Whatever was sent, others are still served, and that goes for what a restart replays too. */
    void finish(boolean withRestart) {
        cluster.simulator.runFor(Duration.ofMillis(300));
        disconnect();
        if (withRestart || !isWhole()) {
            restart(cluster.nodes.get(0));
        }
        String name = "a-name-that-no-step-has";
        cluster.insist(0, new CreateStreams(2, List.of(name), SimCluster.spec(1, 1, Durability.REPLICATED)))
                .response();
        SimLane lane = cluster.awaitOwner(name);
        assertThat(lane.store(lane.chunk(0, "v"))).isZero();
    }

    private void sendNative(int socket, int nodeId, int type, Choices choices) {
        FuzzNativeRequests requests = new FuzzNativeRequests(values, choices);
        ByteBuf payload = Unpooled.buffer();
        Request<?> request = requests.next(nativeType(type), payload);
        sentBytes += payload.readableBytes();
        connections
                .computeIfAbsent(socket, key -> cluster.connect(nodeId, false))
                .call(
                        request,
                        payload,
                        Reply.of(response -> requests.learn(request, response), FuzzSession::checkRefusal));
    }

    /** A second answer to one request is malformed too. */
    private static void checkRefusal(Failure failure) {
        assertThat(failure.error()).as(failure.message()).isNotEqualTo(ErrorCode.INTERNAL);
        assertThat(failure.message()).doesNotContain("malformed reply");
    }

    private ByteBuf garbledNative(int type, Choices choices) {
        Choices edits = new Choices(choices.bytes(12));
        ByteBuf payload = Unpooled.buffer();
        Request<?> request = new FuzzNativeRequests(values, choices).next(nativeType(type), payload);
        ByteBuf frame = frame(1, nativeType(type).code(), request, payload);
        edits.garble(frame);
        return greeting().writeBytes(frame);
    }

    private ByteBuf kafkaFrame(int type, Choices choices) {
        ApiVersionsResponseData.ApiVersion api = apis.get(type % apis.size());
        ApiKeys key = ApiKeys.forId(api.apiKey());
        int version = api.maxVersion() - choices.below(api.maxVersion() - key.oldestVersion() + 1);
        ByteBuf frame = new FuzzKafkaRequests(values, choices).next(key, (short) version);
        sentBytes += frame.readableBytes();
        return frame;
    }

    private FuzzSocket kafkaSocket(int socket, int nodeId) {
        kafkaSockets.values().removeIf(FuzzSocket::isHungUp);
        return kafkaSockets.computeIfAbsent(
                socket,
                key -> new FuzzSocket(
                        loop, SimLayout.kafkaAddress(nodeId), answer -> FuzzKafkaRequests.learn(values, answer)));
    }

    private void sendRough(Address address, ByteBuf bytes) {
        FuzzSocket socket = new FuzzSocket(loop, address, null);
        roughSockets.add(socket);
        sentBytes += bytes.readableBytes();
        socket.send(bytes);
        cluster.simulator.runFor(Duration.ofMillis(40));
        if (isWhole()) {
            mostLanes = Math.max(
                    mostLanes,
                    cluster.status().nodes().stream()
                            .mapToLong(DescribeCluster.NodeStatus::lanes)
                            .sum());
        }
    }

    /** Enough of these leave the memory, and are then read from the replicas. */
    private void fill(int chunks, int valueBytes) {
        sentBytes += (long) chunks * valueBytes;
        for (int i = 0; i < chunks; i++) {
            filled.send(filled.chunk(filledChunks++, ".".repeat(valueBytes)));
        }
        cluster.simulator.runFor(Duration.ofMillis(20));
    }

    private void disconnect() {
        connections.values().forEach(Connection::close);
        connections.clear();
        kafkaSockets.values().forEach(FuzzSocket::close);
        kafkaSockets.clear();
        roughSockets.forEach(FuzzSocket::close);
    }

    private boolean isWhole() {
        return cluster.nodes.stream().allMatch(node -> node.process().isAlive());
    }

    private void restart(SimNode node) {
        if (node.process().isAlive()) {
            node.process().kill();
        }
        cluster.startAll();
    }

    private static MessageType nativeType(int type) {
        return FuzzNativeRequests.TYPES.get(type % FuzzNativeRequests.TYPES.size());
    }

    private static ByteBuf greeting() {
        ByteBuf preamble = Unpooled.buffer().writeBytes("BRAID\0".getBytes(StandardCharsets.US_ASCII));
        Hello hello = new Hello(false, "", Hello.ANY_NODE);
        return preamble.writeShort(Frames.VERSION).writeBytes(frame(0, 0, hello, Unpooled.EMPTY_BUFFER));
    }

    private static ByteBuf frame(int callId, int kind, Object message, ByteBuf payload) {
        ByteBuf frame = Unpooled.buffer().writeInt(0).writeInt(callId).writeShort(kind);
        Wire.write(frame, message);
        return frame.writeBytes(payload).setInt(0, frame.writerIndex() - Integer.BYTES);
    }
}
