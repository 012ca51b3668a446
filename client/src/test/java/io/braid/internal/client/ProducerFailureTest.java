package io.braid.internal.client;

import static io.braid.internal.client.World.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.client.BraidException.Reason;
import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.SendException;
import io.braid.internal.client.producer.BraidProducer;
import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.Produce;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProducerFailureTest {
    private final World world = new World(1);
    private final ScriptedCluster cluster = world.cluster;
    private final BraidProducer producer = world.client
            .producer()
            .chunkBytes(64)
            .deliveryTimeout(Duration.ofSeconds(5))
            .build();

    @BeforeEach
    void createStream() {
        cluster.create("s", 1);
    }

    @Test
    void aChunkWhoseAnswerWasLostIsStoredOnceAndKeepsItsOffset() {
        world.broker.holdAnswers = true;
        List<CompletableFuture<Position>> sent = List.of(send("a"), send("b"));
        world.runMillis(50);
        world.broker.heldAnswers.clear();
        world.broker.holdAnswers = false;
        world.simulator.network().breakConnections(1);

        assertThat(sent.stream().map(future -> world.valueOf(future).offset())).containsExactly(0L, 1L);
        assertThat(cluster.values("s", 0)).containsExactly("a", "b");
    }

    @Test
    void outcomesComeInOrderWhenAnswersDoNot() {
        world.broker.holdAnswers = true;
        List<String> completed = new ArrayList<>();
        for (String value : List.of("a", "b", "c")) {
            send(value).thenRun(() -> completed.add(value));
            world.runMillis(20);
        }
        Collections.reverse(world.broker.heldAnswers);
        world.broker.releaseAnswers();
        world.valueOf(producer.flushAsync());

        assertThat(completed).containsExactly("a", "b", "c");
    }

    @Test
    void aChunkThatIsRefusedForGoodDoesNotHoldUpLaterOnes() {
        world.broker.chunkRefusal =
                chunk -> TestChunks.values(chunk).contains("bad") ? ErrorCode.CORRUPT_CHUNK.because("Bad.") : null;
        send("a");
        CompletableFuture<Position> bad = send("bad");

        assertThat(world.valueOf(send("c")).offset()).isEqualTo(1);
        assertThat(world.failureOf(bad, SendException.class).mayHaveBeenStored())
                .isFalse();
        assertThat(world.failureOf(producer.flushAsync(), SendException.class))
                .hasMessage("1 record was not stored. Bad.");
        world.valueOf(producer.flushAsync());
        assertThat(world.failureOf(producer.closeAsync(), SendException.class)).hasMessageContaining("1 record");
        world.valueOf(producer.closeAsync());
    }

    @Test
    void aMissingPermissionNamesTheStreamWhichTheBrokerDoesNot() {
        world.broker.chunkRefusal = chunk -> ErrorCode.NOT_PERMITTED.because("Denied.");

        assertThat(world.failureOf(send("a"), SendException.class)).hasMessage("Cannot write to 's'. Denied.");
    }

    @Test
    void aTimeOutSaysWhetherTheRecordMayHaveBeenStored() {
        world.broker.holdAnswers = true;
        List<CompletableFuture<Position>> sent = new ArrayList<>();
        for (String value : World.numbers(0, 5)) {
            sent.add(send(value));
            world.runMillis(20);
        }

        assertThat(sent.stream()
                        .map(future ->
                                world.failureOf(future, SendException.class).mayHaveBeenStored()))
                .containsExactly(true, true, true, true, false);
        world.broker.releaseAnswers();
        assertThat(world.valueOf(send("later")).offset()).isEqualTo(4);
    }

    @Test
    void theProducerGoesOnAfterGivingUpOnAChunkThatWasNeverStored() {
        world.broker.chunkRefusal = chunk -> ErrorCode.UNAVAILABLE.because("Too few backups are up.");
        assertThat(world.failureOf(send("lost"), SendException.class))
                .hasMessage("No acknowledgement came within 5 s. Too few backups are up.");

        world.broker.chunkRefusal = chunk -> null;
        assertThat(world.valueOf(send("later")).offset()).isZero();
    }

    @Test
    void stagedRecordsTimeOutWhileThereIsNoCoordinator() {
        cluster.refusal = request -> ErrorCode.UNAVAILABLE.because("No leader.");
        CompletableFuture<Position> sent = send("a");

        SendException failure = world.failureOf(producer.flushAsync(), SendException.class);
        assertThat(failure).hasMessageEndingWith("No leader.");
        assertThat(failure.mayHaveBeenStored()).isFalse();
        assertThat(sent).isCompletedExceptionally();
        cluster.refusal = request -> null;
        assertThat(world.valueOf(send("b")).offset()).isZero();
    }

    @Test
    void writesOutliveABrokenConnectionWithoutACoordinator() {
        world.valueOf(send("a"));
        cluster.refusal = request -> request instanceof Produce ? null : ErrorCode.UNAVAILABLE.because("No leader.");
        world.broker.holdAnswers = true;
        CompletableFuture<Position> sent = send("b");
        world.runMillis(20);
        world.broker.holdAnswers = false;
        world.simulator.network().breakConnections(1);

        assertThat(world.valueOf(sent).offset()).isEqualTo(1);
    }

    @Test
    void aLaneFollowsItsLogToAnotherBroker() {
        cluster.brokerId = 2;
        CompletableFuture<Position> sent = send("a");
        world.runMillis(1000);
        assertThat(sent).isNotDone();
        assertThat(cluster.requests(LookupStreams.class)).hasSizeBetween(2, 60);

        cluster.brokerId = 1;
        assertThat(world.valueOf(sent).offset()).isZero();
    }

    @Test
    void anUnknownStreamFailsItsRecordsAndCanBeCreatedLater() {
        SendException failure = world.failureOf(producer.send("new", bytes("a")), SendException.class);
        assertThat(failure.reason()).isEqualTo(Reason.UNKNOWN_STREAM);
        assertThat(failure.mayHaveBeenStored()).isFalse();

        cluster.create("new", 1);
        assertThat(world.valueOf(producer.send("new", bytes("b"))).offset()).isZero();
    }

    @Test
    void recordsForADeletedStreamNeverReachItsSuccessor() {
        world.valueOf(send("a"));
        cluster.delete("s");
        cluster.create("s", 1);

        assertThat(world.failureOf(send("b"), SendException.class).reason()).isEqualTo(Reason.UNKNOWN_STREAM);
        world.valueOf(send("c"));
        assertThat(cluster.values("s", 0)).containsExactly("c");
    }

    @Test
    void aRefusalNamesTheLimitThatCausedItAlsoWhenAHigherOneArrivesMeanwhile() {
        byte[] large = new byte[3 << 19];
        world.valueOf(send("a"));
        cluster.setRecordLimit("s", 2 << 20);
        world.clientLoop.overtakeNextCaller(Duration.ofSeconds(1));

        assertThatThrownBy(() -> producer.send("s", large))
                .isInstanceOf(SendException.class)
                .hasMessageContaining("over the limit of 1 MiB");
        assertThat(world.valueOf(producer.send("s", large)).offset()).isEqualTo(1);
    }

    @Test
    void badRecordsAreRefusedInTheirFutureBeforeTheLookupAndAtOnceAfterIt() {
        OutgoingRecord large = OutgoingRecord.of(new byte[1 << 20]).withKey(bytes("k"));
        OutgoingRecord astray = OutgoingRecord.of(null).withStreamlet(1);
        CompletableFuture<Position> early = producer.send("s", astray);
        assertThat(world.failureOf(producer.send("s", large), SendException.class)
                        .reason())
                .isEqualTo(Reason.RECORD_TOO_LARGE);
        assertThat(world.failureOf(early, SendException.class)).hasMessageContaining("streamlets 0 to 0, not 1");

        assertThatThrownBy(() -> producer.send("s", large)).hasMessageContaining("over the limit of 1 MiB");
        assertThatThrownBy(() -> producer.send("s", astray)).isInstanceOf(IllegalArgumentException.class);
        assertThatThrownBy(() -> producer.send("a b", bytes("v"))).hasMessageContaining("not a valid stream name");
        assertThatThrownBy(() -> producer.send("s", OutgoingRecord.of(null).withHeader("braid.key", null)))
                .hasMessageContaining("reserved");
        assertThat(world.valueOf(producer.send("s", new byte[1 << 20])).offset())
                .isZero();
    }

    @Test
    void closingWithATimeOutFailsWhatIsLeft() {
        world.broker.holdAnswers = true;
        CompletableFuture<Position> sent = send("a");

        assertThat(world.failureOf(producer.closeAsync(Duration.ofSeconds(1)), SendException.class)
                        .reason())
                .isEqualTo(Reason.CLOSED);
        assertThat(world.failureOf(sent, SendException.class).mayHaveBeenStored())
                .isTrue();
        assertThatThrownBy(() -> send("b")).hasMessage("The producer is closed.");
    }

    private CompletableFuture<Position> send(String value) {
        return producer.send("s", bytes(value));
    }
}
