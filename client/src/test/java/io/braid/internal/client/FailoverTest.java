package io.braid.internal.client;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.BraidException;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.Start;
import io.braid.client.StreamConfig;
import io.braid.client.StreamInfo;
import io.braid.client.StreamRecord;
import io.braid.internal.client.admin.BraidAdmin;
import io.braid.internal.client.consumer.BraidConsumer;
import io.braid.internal.client.producer.BraidProducer;
import io.braid.internal.protocol.message.DeleteStreams;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.WatchStreams;
import io.braid.internal.protocol.runtime.Address;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The times here are the simulator's, so they are the same on every machine. */
class FailoverTest {
    private static final Address OLD_OWNER = ScriptedCluster.BROKERS.get(0);
    private static final Failure NO_QUORUM = ErrorCode.UNAVAILABLE.because("No leader.");

    private final World world = new World(1);
    private final ScriptedCluster cluster = world.cluster;
    private final BraidProducer producer =
            world.client.producer().chunkBytes(64).build();
    private final BraidAdmin admin = world.client.admin();

    @BeforeEach
    void storeOneRecord() {
        cluster.checksOwner = true;
        cluster.create("s", 1);
        world.valueOf(send("s", "0"));
        cluster.requests.clear();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 50, 300, 1500, 4000})
    void aHandOverEndsAsSoonAsTheNewOwnerHasRecovered(int recoveryMillis) {
        cluster.brokerId = 1;
        world.broker.chunkRefusal = chunk -> ErrorCode.NOT_OWNER.because("Recovering.");
        CompletableFuture<Position> sent = send("s", "1");
        world.runMillis(recoveryMillis);
        world.broker.chunkRefusal = chunk -> null;

        assertEndsWithin(60, sent);
    }

    @ParameterizedTest
    @ValueSource(ints = {100, 1500, 4000})
    void aDeadOwnerIsLeftAsSoonAsItsLogsMove(int detectionMillis) {
        cluster.brokerId = 2;
        CompletableFuture<Position> sent = send("s", "1");
        world.runMillis(detectionMillis);
        cluster.brokerId = 1;

        assertEndsWithin(100, sent);
    }

    @Test
    void retriesSlowDownInALongOutage() {
        cluster.refusal = request -> NO_QUORUM;
        send("s", "1");
        world.runMillis(10_000);
        cluster.requests.clear();
        world.runMillis(10_000);

        assertThat(cluster.requests(WatchStreams.class)).hasSizeBetween(1, 50);
        assertThat(cluster.requests)
                .filteredOn(request -> !(request instanceof WatchStreams))
                .hasSizeBetween(10, 100);
    }

    @Test
    void whatAStoppedOwnerHoldsIsStoredOnceAndInOrderByTheNext() {
        world.broker.holdAnswers = true;
        send("s", "1");
        world.runMillis(20);
        cluster.stop(OLD_OWNER);
        world.broker.releaseAnswers();
        World.numbers(2, 50).forEach(value -> send("s", value));
        world.runMillis(3500);
        cluster.brokerId = 1;

        assertEndsWithin(350, send("s", "50"));
        cluster.resume(OLD_OWNER);
        world.runMillis(100);
        assertThat(cluster.values("s", 0)).isEqualTo(World.numbers(0, 51));
    }

    @Test
    void anIdleStreamLeavesAStoppedOwnerWithTheBusyOnes() {
        cluster.create("idle", 1);
        world.valueOf(send("idle", "0"));
        cluster.stop(OLD_OWNER);
        cluster.brokerId = 1;
        world.valueOf(send("s", "1"));

        assertEndsWithin(50, send("idle", "1"));
    }

    @Test
    void aSlowBrokerCausesNoResendsAndFewLookups() {
        List<String> streams = World.numbers(0, 50);
        streams.forEach(name -> cluster.create(name, 1));
        streams.forEach(name -> world.valueOf(send(name, "0")));
        cluster.requests.clear();
        world.broker.holdAnswers = true;
        streams.forEach(name -> send(name, "1"));
        world.runMillis(5000);
        world.broker.releaseAnswers();
        world.valueOf(producer.closeAsync());

        assertThat(cluster.requests(Produce.class)).hasSize(1);
        assertThat(cluster.requests(LookupStreams.class))
                .hasSizeBetween(8, 17)
                .allSatisfy(lookup -> assertThat(lookup.names()).hasSize(2));
    }

    @Test
    void lookupsThinOutWhileASlowBrokerKeepsItsLogs() {
        world.broker.holdAnswers = true;
        send("s", "1");
        world.runMillis(7000);
        cluster.requests.clear();
        world.runMillis(6000);

        assertThat(cluster.requests(LookupStreams.class)).hasSizeBetween(2, 4);
    }

    @Test
    void aFailoverLooksUpOneStreamOfEachLogAndMovesThemAll() {
        List<String> streams = World.numbers(0, 200);
        streams.forEach(name -> cluster.create(name, 1));
        streams.forEach(name -> world.valueOf(send(name, "0")));
        BraidConsumer consumer =
                world.valueOf(world.client.consumer().streams(streams).buildAsync());
        world.read(consumer, streams.size());
        cluster.requests.clear();
        cluster.brokerId = 2;
        CompletableFuture<?>[] sent =
                streams.stream().map(name -> send(name, "1")).toArray(CompletableFuture[]::new);
        world.runMillis(2000);
        cluster.brokerId = 1;

        assertEndsWithin(100, CompletableFuture.allOf(sent));
        assertThat(world.read(consumer, streams.size())).containsOnly("1");
        assertThat(cluster.requests(LookupStreams.class))
                .isNotEmpty()
                .allSatisfy(lookup -> assertThat(lookup.names()).hasSizeLessThanOrEqualTo(4));
    }

    @Test
    void aSlowRequestIsRepeatedLessAndLessOften() {
        // The scripted coordinator never answers a deletion.
        CompletableFuture<?> deleted = admin.deleteStreamsAsync(List.of("s"));
        world.runMillis(8000);

        assertThat(deleted).isNotDone();
        assertThat(cluster.requests(DeleteStreams.class)).hasSizeBetween(2, 4);
    }

    @Test
    void aConsumerAndASearchLeaveAStoppedOwner() {
        BraidConsumer consumer =
                world.valueOf(world.client.consumer().streams("s").buildAsync());
        assertThat(world.read(consumer, 1)).containsExactly("0");
        world.runMillis(20);
        cluster.stop(OLD_OWNER);
        world.broker.store(cluster.laneId("s", 0), 1, "1");
        CompletableFuture<List<Position>> ends = admin.findPositionsAsync("s", Start.latest());
        world.runMillis(3500);
        cluster.brokerId = 1;

        assertEndsWithin(350, ends);
        assertThat(consumer.poll(Duration.ZERO))
                .extracting(StreamRecord::offset)
                .containsExactly(1L);
    }

    @Test
    void aStoppedContactIsPassedOverAndNotAskedAgain() {
        cluster.stop(ScriptedCluster.COORDINATOR);

        assertEndsWithin(
                750,
                admin.createStreamsAsync(
                        List.of("t"), StreamConfig.defaults().withMinReplicas(1).withReplicas(1)));
        cluster.refusal = failing(LookupStreams.class, 6);
        assertEndsWithin(300, admin.describeStreamAsync("t"));
    }

    @Test
    void anOwnerThatIsStoppedWithTheContactIsLeft() {
        BraidProducer through =
                world.valueOf(world.connect(OLD_OWNER)).producer().build();
        world.valueOf(through.trySend("s", OutgoingRecord.of(World.bytes("1"))).orElseThrow());
        cluster.stop(OLD_OWNER);
        cluster.brokerId = 1;

        assertEndsWithin(
                1100, through.trySend("s", OutgoingRecord.of(World.bytes("2"))).orElseThrow());
    }

    @Test
    void aLateAnswerCountsWhenNoOtherNodeHasOne() {
        cluster.stop(ScriptedCluster.COORDINATOR);
        cluster.refusal = request -> NO_QUORUM;
        CompletableFuture<StreamInfo> described = admin.describeStreamAsync("s");
        world.runMillis(8000);
        cluster.refusal = request -> null;
        cluster.resume(ScriptedCluster.COORDINATOR);

        assertEndsWithin(10, described);
    }

    @Test
    void aRequestThatHasTimedOutIsNotSentAgain() {
        cluster.stop(ScriptedCluster.COORDINATOR);
        world.failureOf(
                admin.withTimeout(Duration.ofMillis(500)).deleteStreamsAsync(List.of("s")), BraidException.class);
        world.runMillis(5000);

        assertThat(cluster.requests).isEmpty();
    }

    @Test
    void connectingPassesOverAStoppedAddress() {
        cluster.stop(ScriptedCluster.COORDINATOR);

        assertEndsWithin(
                50,
                world.connect(ScriptedCluster.COORDINATOR, OLD_OWNER)
                        .thenCompose(client -> client.admin().describeStreamAsync("s")));
    }

    @Test
    void knownRoutesServeWithoutAQuorum() {
        BraidConsumer consumer =
                world.valueOf(world.client.consumer().streams("s").buildAsync());
        CompletableFuture<List<Position>> ends = admin.findPositionsAsync("s", Start.latest());
        cluster.requests.clear();
        cluster.refusal = request -> request instanceof LookupStreams
                        && cluster.requests(LookupStreams.class).size() > 1
                ? NO_QUORUM
                : failing(FindOffsets.class, 2).apply(request);
        assertEndsWithin(100, ends);
        world.simulator.network().breakConnections(1);

        assertEndsWithin(100, send("s", "1"));
        assertThat(world.read(consumer, 2)).containsExactly("0", "1");
    }

    private Function<Request<?>, Failure> failing(Class<?> type, int times) {
        return request -> type.isInstance(request) && cluster.requests(type).size() <= times ? NO_QUORUM : null;
    }

    private CompletableFuture<Position> send(String stream, String value) {
        return producer.trySend(stream, OutgoingRecord.of(World.bytes(value))).orElseThrow();
    }

    private void assertEndsWithin(long millis, CompletableFuture<?> outcome) {
        world.runMillis(millis);
        assertThat(outcome).isCompleted();
    }
}
