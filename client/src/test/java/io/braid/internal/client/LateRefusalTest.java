package io.braid.internal.client;

import static io.braid.internal.client.World.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.client.BraidException.Reason;
import io.braid.client.Position;
import io.braid.client.SendException;
import io.braid.client.StreamConfig;
import io.braid.internal.client.producer.BraidProducer;
import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.message.Produce;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A coordinator's refusal can be out of date when it reaches a producer. It binds only the records from before it. */
class LateRefusalTest {
    private static final Failure DENIED = ErrorCode.NOT_PERMITTED.because("Denied.");
    private static final Failure BUSY = ErrorCode.UNAVAILABLE.because("Busy.");

    private final World world = new World(1);
    private final ScriptedCluster cluster = world.cluster;
    private BraidProducer producer = world.client.producer().build();

    @Test
    void aRecordSentAfterItsStreamWasCreatedIsStored() {
        CompletableFuture<Position> early = sendUntilAnswerIsHeld("early", LookupStreams.class, null);
        cluster.create("s", 1);

        assertOnlyTheLateOneIsStored(early, Reason.UNKNOWN_STREAM);
    }

    @Test
    void aRecordSentAfterAGrantOutlivesTheRefusalOfTheFirstLookup() {
        cluster.create("s", 1);
        cluster.hidden.add("s");
        CompletableFuture<Position> early = sendUntilAnswerIsHeld("early", LookupStreams.class, null);
        cluster.hidden.clear();

        assertOnlyTheLateOneIsStored(early, Reason.NOT_PERMITTED);
    }

    @Test
    void aRecordSentAfterAGrantOutlivesTheRefusalOfAProducerId() {
        cluster.create("s", 1);

        assertOnlyTheLateOneIsStored(sendUntilAnswerIsHeld("early", NewProducer.class, DENIED), Reason.NOT_PERMITTED);
    }

    @Test
    void aRecordSentAfterAnotherCreatedItsStreamNeedsNoPermissionToCreateIt() {
        createMissingStreams();
        CompletableFuture<Position> early = sendUntilAnswerIsHeld("early", LookupStreams.class, null);
        cluster.create("s", 1);
        cluster.refusal = request -> request instanceof CreateStreams ? DENIED : null;

        assertOnlyTheLateOneIsStored(early, Reason.NOT_PERMITTED);
    }

    @Test
    void aRecordSentAfterAGrantOutlivesTheRefusalToCreateItsStream() {
        createMissingStreams();

        assertOnlyTheLateOneIsStored(sendUntilAnswerIsHeld("early", CreateStreams.class, DENIED), Reason.NOT_PERMITTED);
    }

    @Test
    void aRecordSentAfterAGrantOutlivesTheRefusalOfALaterLookup() {
        storeFirst();
        cluster.hidden.add("s");
        world.broker.chunkRefusal = chunk -> BUSY;
        CompletableFuture<Position> early = sendUntilAnswerIsHeld("early", LookupStreams.class, null);
        cluster.hidden.clear();
        CompletableFuture<Position> late = sendAndReleaseAnswer("late");
        world.runMillis(2000);
        world.broker.chunkRefusal = chunk -> null;

        assertThat(List.of(early, late))
                .extracting(sent -> world.valueOf(sent).offset())
                .containsExactly(1L, 2L);
    }

    @Test
    void aChunkOnItsWayToABrokerIsNotReportedAsRefusedAndThenStored() {
        storeFirst();
        cluster.hidden.add("s");
        cluster.refusal = request -> request instanceof Produce ? BUSY : null;
        cluster.stop(ScriptedCluster.COORDINATOR);
        CompletableFuture<Position> sent = send("retried");
        world.runMillis(100);
        cluster.stop(ScriptedCluster.BROKERS.get(0));
        cluster.refusal = request -> null;
        world.runMillis(500);
        cluster.resume(ScriptedCluster.COORDINATOR);
        world.runMillis(2000);
        assertThat(sent).isNotDone();

        cluster.resume(ScriptedCluster.BROKERS.get(0));
        assertThat(world.valueOf(sent).offset()).isEqualTo(1);
    }

    @Test
    void aRefusalIsForgottenOnceABrokerStoresAChunk() {
        retryWhileLookupIsHeld("probe");
        cluster.stop(ScriptedCluster.BROKERS.get(0));
        world.runMillis(500);
        CompletableFuture<Position> behind = send("behind");
        cluster.resume(ScriptedCluster.COORDINATOR);
        world.runMillis(2000);
        cluster.hidden.clear();

        AtomicInteger tries = new AtomicInteger();
        world.broker.chunkRefusal = chunk -> tries.incrementAndGet() == 2 ? BUSY : null;
        cluster.resume(ScriptedCluster.BROKERS.get(0));
        assertThat(world.valueOf(behind).offset()).isEqualTo(2);
    }

    @Test
    void aLastingRefusalFailsTheRecordsThatNoBrokerJudges() {
        storeFirst();
        cluster.hidden.add("s");
        world.broker.chunkRefusal = chunk -> BUSY;
        CompletableFuture<Position> tried = send("tried");
        world.runMillis(20);
        CompletableFuture<Position> waiting = send("waiting");

        assertAllFail(List.of(tried, waiting), Reason.NOT_PERMITTED);
        cluster.hidden.clear();
        world.broker.chunkRefusal = chunk -> null;
        world.valueOf(send("late"));
        assertThat(cluster.values("s", 0)).containsExactly("first", "late");
    }

    @Test
    void aChunkThatWasInFlightAtTheRefusalsIsNotSentAgain() {
        CompletableFuture<Position> sent = retryWhileLookupIsHeld("stuck");
        world.broker.holdAnswers = true;
        world.runMillis(500);
        cluster.resume(ScriptedCluster.COORDINATOR);
        world.runMillis(2000);
        assertThat(sent).isNotDone();

        // No later refusal can find the chunk at rest.
        cluster.refusal = request -> request instanceof LookupStreams ? BUSY : null;
        world.broker.releaseAnswers();
        SendException failure = world.failureOf(sent, SendException.class);
        assertThat(failure.reason()).isEqualTo(Reason.NOT_PERMITTED);
    }

    @Test
    void refusedStreamsOfADeadBrokerFailWhileThePermittedOnesOfTheirLogsWait() {
        List<CompletableFuture<Position>> sent = sendToADeadBroker(1000);
        // The first stream of each log stands for it in lookups, until it has failed.
        List<Integer> refused =
                IntStream.range(0, 1000).filter(i -> i % 4 < 2).boxed().toList();
        refused.forEach(i -> cluster.hidden.add("s" + i));

        assertAllFail(refused.stream().map(sent::get).toList(), Reason.NOT_PERMITTED);
        cluster.brokerId = 0;
        world.valueOf(producer.flushAsync().exceptionally(failure -> null));
        assertThat(sent.stream().filter(record -> !record.isCompletedExceptionally()))
                .hasSize(500);
    }

    @Test
    void aWrongPasswordFailsEveryStreamOfADeadBroker() {
        List<CompletableFuture<Position>> sent = sendToADeadBroker(1000);
        cluster.refusal = request -> ErrorCode.NOT_AUTHENTICATED.because("Wrong.");

        assertAllFail(sent, Reason.NOT_AUTHENTICATED);
    }

    private List<CompletableFuture<Position>> sendToADeadBroker(int streams) {
        cluster.brokerId = 2;
        List<CompletableFuture<Position>> sent = IntStream.range(0, streams)
                .mapToObj(i -> producer.send(cluster.create("s" + i, 1).name(), bytes("value")))
                .toList();
        world.runMillis(300);
        return sent;
    }

    private void assertAllFail(List<CompletableFuture<Position>> sent, Reason reason) {
        assertThat(sent.stream()
                        .map(record ->
                                world.failureOf(record, SendException.class).reason())
                        .distinct())
                .containsExactly(reason);
    }

    private void createMissingStreams() {
        producer = world.client
                .producer()
                .createMissingStreams(StreamConfig.defaults().withReplicas(3))
                .build();
    }

    private void storeFirst() {
        cluster.create("s", 1);
        world.valueOf(send("first"));
    }

    /** The broker is busy, and the coordinator will refuse the lookup that follows once it is resumed. */
    private CompletableFuture<Position> retryWhileLookupIsHeld(String value) {
        storeFirst();
        cluster.hidden.add("s");
        cluster.stop(ScriptedCluster.COORDINATOR);
        world.broker.chunkRefusal = chunk -> BUSY;
        CompletableFuture<Position> sent = send(value);
        world.runMillis(100);
        return sent;
    }

    /** The coordinator stops with its answer to the next such request, which is {@code failure} unless that is null. */
    private CompletableFuture<Position> sendUntilAnswerIsHeld(String value, Class<?> type, Failure failure) {
        int before = cluster.requests(type).size();
        cluster.refusal = request -> {
            if (!type.isInstance(request)) {
                return null;
            }
            cluster.stop(ScriptedCluster.COORDINATOR);
            return failure;
        };
        CompletableFuture<Position> sent = send(value);
        world.simulator.runUntil("the request", () -> cluster.requests(type).size() > before);
        cluster.refusal = request -> null;
        return sent;
    }

    private CompletableFuture<Position> sendAndReleaseAnswer(String value) {
        CompletableFuture<Position> sent = send(value);
        cluster.resume(ScriptedCluster.COORDINATOR);
        return sent;
    }

    private void assertOnlyTheLateOneIsStored(CompletableFuture<Position> early, Reason reason) {
        CompletableFuture<Position> late = sendAndReleaseAnswer("late");

        assertThat(world.failureOf(early, SendException.class).reason()).isEqualTo(reason);
        world.valueOf(late);
        assertThat(cluster.values("s", 0)).containsExactly("late");
    }

    private CompletableFuture<Position> send(String value) {
        return producer.send("s", bytes(value));
    }
}
