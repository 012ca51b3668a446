package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import io.braid.client.OutgoingRecord;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.internal.node.placement.Adaptation;
import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.Hello;
import io.braid.internal.protocol.message.Identify;
import io.braid.internal.protocol.message.LocateCores;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.StreamSpec;
import io.braid.internal.protocol.rpc.Connection;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** One node with two cores, and clients that never pause. */
class BetweenCoresTest {
    private static final String VALUE = "x".repeat(400);
    private static final long PAUSE_NANOS = 2_000_000;

    private final SimCluster cluster = SimCluster.start(layout -> {
        layout.brokers = 1;
        layout.cores = 2;
        layout.sharedLogs = 2;
        layout.segmentMemoryBytes = 8 << 20;
        layout.requestMemoryBytes = 8 << 20;
        layout.virtualSegmentBytes = 4 << 20;
        layout.checkpointIntervalBytes = 1 << 20;
        layout.adaptation = new Adaptation(Adaptation.USUAL.connectionBytes(), 700_000);
    });
    private final Simulator simulator = cluster.simulator;
    private final SimLoop loop = simulator.newProcess("writers").newLoop();
    private final List<Writer> writers = new ArrayList<>();
    private boolean stopped;

    @Test
    void connectionsThatStartOnTheWrongCoreSoonCrossNoMore() {
        for (SimLane lane : cluster.createLanes("s", SimCluster.spec(4, 1, Durability.REPLICATED))) {
            writers.add(new Writer(lane, 1 - coreOf(lane)));
        }

        assertThat(crossedShareOver(Duration.ofMillis(100))).isEqualTo(1);
        simulator.runFor(Duration.ofSeconds(1));

        assertThat(crossedShareOver(Duration.ofSeconds(2))).isZero();
        assertAllWasStoredInOrder();
    }

    @Test
    void aLogLeavesAnOverloadedCoreAndRefusesNothing() {
        StreamSpec ownLog = new StreamSpec(1, 1, 1, Durability.REPLICATED, 1, Limits.DEFAULT_MAX_RECORD_BYTES, 0);
        List<SimLane> lanes = IntStream.range(0, 8)
                .mapToObj(i -> cluster.createLanes("s" + i, ownLog).get(0))
                .toList();
        lanes.stream().filter(lane -> coreOf(lane) == 1).toList().forEach(lane -> writers.add(new Writer(lane, 0)));

        simulator.runFor(Duration.ofSeconds(6));

        assertThat(cluster.metric("braid.placement.moved.logs")).isPositive();
        assertThat(writers).extracting(writer -> coreOf(writer.lane)).containsExactlyInAnyOrder(0, 0, 1, 1);
        assertThat(crossedShareOver(Duration.ofSeconds(1))).isZero();
        assertAllWasStoredInOrder();
    }

    @Test
    void aBusyProducerCallsEachCoreDirectly() {
        List<String> hot = List.of("s", "t");
        hot.forEach(name -> cluster.createLanes(name, SimCluster.spec(1, 1, Durability.REPLICATED)));
        Producer producer = cluster.connectClient().producer().build();
        List<CompletableFuture<Position>> sent = new ArrayList<>();
        everyPause(() -> hot.forEach(name -> sent.add(
                producer.trySend(name, OutgoingRecord.of(new byte[5000])).orElseThrow())));

        assertThat(crossedShareOver(Duration.ofMillis(500))).isBetween(0.4, 0.6);
        simulator.runFor(Duration.ofSeconds(2));

        assertThat(crossedShareOver(Duration.ofSeconds(1))).isZero();
        stopped = true;
        simulator.runFor(Duration.ofSeconds(1));
        for (int i = 0; i < sent.size(); i++) {
            assertThat(sent.get(i).getNow(null).offset()).isEqualTo(i / hot.size());
        }
    }

    @Test
    void aReaderMovesThoughOneOfItsFetchesWaitsAndKeepsItsSessions() {
        List<SimLane> lanes = cluster.createLanes("s", SimCluster.spec(2, 1, Durability.REPLICATED));
        SimLane busy = lanes.get(0);
        SimLane idle = lanes.get(1);
        writers.add(new Writer(busy, coreOf(busy)));
        Connection reader = connect(coreOf(idle));
        simulator.runFor(Duration.ofMillis(10));
        List<String> values = new ArrayList<>();
        follow(reader, idle, 0, values);
        follow(reader, busy, 0, values);

        simulator.runFor(Duration.ofSeconds(1));

        assertThat(crossedShareOver(Duration.ofSeconds(1))).isZero();
        assertAllWasStoredInOrder();
        assertThat(values)
                .isEqualTo(IntStream.range(0, writers.get(0).sent)
                        .mapToObj(i -> i + VALUE)
                        .toList());
    }

    private void follow(Connection reader, SimLane lane, int sequence, List<String> values) {
        long[] laneIds = sequence == 0 ? new long[] {lane.laneId()} : new long[0];
        reader.call(
                new Fetch(lane.logId(), 1, sequence, laneIds, new long[laneIds.length], 1 << 20, 10_000),
                Unpooled.EMPTY_BUFFER,
                Reply.withPayload(
                        (result, chunks) -> {
                            values.addAll(TestChunks.values(chunks));
                            chunks.release();
                            follow(reader, lane, sequence + 1, values);
                        },
                        failure -> fail(failure.message())));
    }

    private void assertAllWasStoredInOrder() {
        stopped = true;
        simulator.runFor(Duration.ofSeconds(1));
        assertThat(writers)
                .allSatisfy(writer -> assertThat(writer.offsets)
                        .isEqualTo(LongStream.range(0, writer.sent).boxed().toList()));
    }

    private double crossedShareOver(Duration time) {
        long all = cluster.metric("braid.placement.core.bytes");
        long crossed = cluster.metric("braid.placement.crossed.bytes");
        simulator.runFor(time);
        return (double) (cluster.metric("braid.placement.crossed.bytes") - crossed)
                / (cluster.metric("braid.placement.core.bytes") - all);
    }

    private int coreOf(SimLane lane) {
        return cluster.insist(0, new LocateCores(new int[] {lane.logId()}))
                .response()
                .cores()[0];
    }

    private Connection connect(int core) {
        Hello hello = new Hello(false, SimCluster.CLUSTER_ID, 0, core);
        Connection connection = new Connection(loop, loop, SimLayout.address(0), hello, Duration.ofMinutes(1));
        Outcome.of(connection, new Identify()).in(simulator);
        return connection;
    }

    private void everyPause(Runnable step) {
        simulator.after(PAUSE_NANOS, () -> {
            if (!stopped) {
                step.run();
                everyPause(step);
            }
        });
    }

    /** It never waits for an answer and never tries again, so any refusal or overtaking shows. */
    private final class Writer {
        final SimLane lane;
        final List<Long> offsets = new ArrayList<>();
        int sent;

        Writer(SimLane lane, int core) {
            this.lane = lane;
            Connection connection = connect(core);
            everyPause(() -> {
                ByteBuf chunk =
                        TestChunks.chunk(lane.laneId(), SimLane.PRODUCER, sent, offsets.size(), 1000, sent + VALUE);
                sent++;
                connection.call(
                        new Produce(List.of(new Produce.Section(lane.logId(), 1, chunk.readableBytes()))),
                        chunk,
                        Reply.of(result -> offsets.add(result.offsets()[0]), failure -> fail(failure.message())));
            });
        }
    }
}
