package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.batch.ChunkSealer;
import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.DecidePrepared;
import io.braid.internal.protocol.message.EndTransaction;
import io.braid.internal.protocol.message.EndTransaction.Action;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.message.ShedLanes;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** One lane with one transactional producer, which is spoken for by bare requests. */
class TransactionsInLogsTest {
    private final SimCluster cluster = SimCluster.start(layout -> layout.autoBalance = false);
    private final Simulator simulator = cluster.simulator;
    private final SimLane lane = cluster.createLane("s");
    private final long producerId =
            cluster.insist(0, new NewProducer()).response().producerId();
    private int sequence;

    @BeforeEach
    void claim() {
        cluster.insist(0, new ClaimTransactionalId("job", producerId, 3_600_000))
                .response();
    }

    @Test
    void abortedAndPreparedRecordsStayHiddenInHistoryBehindACheckpoint() {
        lane.store(chunk(1, "aborted"));
        List<String> values = new ArrayList<>(lane.fill(200));
        lane.store(chunk(1, "aborted"));
        end(1, Action.ABORT);
        lane.store(chunk(2, "prepared"));
        long serial = end(2, Action.PREPARE);
        IntStream.range(200, 300).forEach(i -> lane.store(lane.chunk(i, ".".repeat(500))));
        simulator.runFor(Duration.ofSeconds(1));
        restartAll();

        assertThat(lane.read(1)).isEqualTo(values);
        assertThat(lane.fetch(0, 100).in(simulator).response().skips())
                .containsExactly(new Fetch.Skip(lane.laneId(), 1));
        assertThat(lane.offsetAt(FindOffsets.STABLE)).isEqualTo(202);
        assertThat(lane.offsetAt(FindOffsets.LATEST)).isEqualTo(303);
        cluster.insist(0, new DecidePrepared(serial, true)).response();
        assertThat(lane.offsetAt(FindOffsets.STABLE)).isEqualTo(303);
        assertThat(lane.read(0)).hasSize(301).contains("prepared").doesNotContain("aborted");
    }

    @Test
    void aCommitReachesALogThatWasDownAtTheTime() {
        lane.store(chunk(1, "committed"));
        lane.broker().process().kill();
        SimNode other = cluster.remoteBackup(lane);
        cluster.insist(other.id(), new EndTransaction(new TransactionId(producerId, 1), Action.COMMIT, ""))
                .response();
        restartAll();

        assertThat(cluster.awaitOwner("s").read(0)).containsExactly("committed");
    }

    @Test
    void aDelayedWriteIsRefusedAndLandsInNoTransaction() {
        ByteBuf delayed = chunk(1, "delayed");
        end(1, Action.ABORT);

        assertThat(lane.refusalOf(delayed).error()).isEqualTo(ErrorCode.TRANSACTION_ABORTED);
        lane.store(chunk(2, "next"));
        end(2, Action.COMMIT);
        assertThat(lane.read(0)).containsExactly("next");
    }

    @Test
    void nothingIsAcknowledgedUntilTheLogIsEnlisted() {
        cluster.nodes.forEach(node -> cluster.consensus.setIsolated(node.id(), true));
        simulator.runFor(Duration.ofSeconds(10));
        ByteBuf chunk = chunk(1, "waits");

        assertThat(lane.refusalOf(chunk).message()).contains("needs the coordinator");
        assertThat(lane.refusalOf(chunk).message()).contains("needs the coordinator");
        assertThat(lane.store(lane.chunk(0, "plain"))).isEqualTo(1);
    }

    @Test
    void retentionStopsAtAPreparedTransactionWhoseAgeIsReported() {
        cluster.alter("s", 1000, 0, false);
        lane.store(lane.chunk(0, "expires"));
        lane.store(chunk(1, "prepared"));
        long serial = end(1, Action.PREPARE);
        lane.store(lane.chunk(1, "later"));
        simulator.runFor(Duration.ofSeconds(20));

        assertThat(lane.describe().startOffsets()).containsExactly(1);
        assertThat(cluster.metric("braid.coordinator.oldest.transaction.seconds"))
                .isBetween(19L, 22L);
        cluster.insist(0, new DecidePrepared(serial, false)).response();
        simulator.runFor(SimLayout.CLEANER_DEADLINE.multipliedBy(2));
        assertThat(lane.describe().startOffsets()).containsExactly(3);
        assertThat(cluster.metric("braid.coordinator.oldest.transaction.seconds"))
                .isZero();
        assertThat(cluster.metric("braid.broker.transaction.ranges")).isZero();
    }

    @Test
    void aLaneWithAnOpenTransactionStaysInItsLog() {
        int targetLogId = cluster.createLane("t").logId();
        lane.store(chunk(1, "open"));

        assertThat(IntStream.range(1, 5)
                        .mapToObj(epoch -> new ShedLanes(lane.logId(), epoch, targetLogId, 1000, false))
                        .map(shed -> Outcome.of(cluster.connect(lane.brokerId(), true), shed)
                                .in(simulator))
                        .filter(Outcome::succeeded))
                .extracting(shed -> shed.response().lanes())
                .containsExactly(0);
    }

    private ByteBuf chunk(long transaction, String value) {
        ByteBuf chunk = TestChunks.chunk(lane.laneId(), producerId, sequence, sequence, 1000, value);
        new ChunkSealer().address(chunk, lane.laneId(), sequence++, transaction);
        return chunk;
    }

    private long end(long transaction, Action action) {
        EndTransaction request = new EndTransaction(new TransactionId(producerId, transaction), action, "");
        return cluster.insist(0, request).response().serial();
    }

    private void restartAll() {
        cluster.killAll();
        cluster.startAll();
    }
}
