package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.ShedLanes;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.sim.Outcome;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A lane that has ten records in one log, and then goes on in another broker's. */
class MovingLanesTest {
    private final SimCluster cluster = SimCluster.start(layout -> layout.autoBalance = false);
    private final SimLane before = cluster.createLane("s");
    private final SimLane neighbour = cluster.createLane("t");
    private final List<String> values = before.fill(10);

    @Test
    void historyStaysAndARetryGetsItsFirstOffsetFromTheNewLog() {
        long written = cluster.metric("braid.backup.written.bytes");
        SimLane after = move();
        assertThat(cluster.metric("braid.backup.written.bytes")).isLessThan(written + 1000);
        assertThat(before.refusalOf(before.chunk(10, "next")).error()).isEqualTo(ErrorCode.LANE_MOVED);
        cluster.killAll();
        cluster.startAll();

        assertThat(after.store(after.chunk(9, values.get(9)))).isEqualTo(9);
        assertThat(after.store(after.chunk(10, "next"))).isEqualTo(10);
        assertThat(after.read(10)).containsExactly("next");
        assertThat(after.failureAt(9).failure().error()).isEqualTo(ErrorCode.LANE_MOVED);
        assertThat(before.failureAt(10).failure().error()).isEqualTo(ErrorCode.LANE_MOVED);
        assertThat(TestChunks.values(before.fetch(0, 1000).in(cluster.simulator).payload()))
                .isEqualTo(values);
    }

    @Test
    void theNewLogsCheckpointRemembersAProducerThatHasNotWrittenThere() {
        SimLane after = move();
        neighbour.fill(200);
        cluster.simulator.runFor(Duration.ofSeconds(2));
        cluster.killAll();
        cluster.startAll();
        assertThat(after.store(after.chunk(9, values.get(9)))).isEqualTo(9);
    }

    @Test
    void trimmingIntoTheNewSpanDropsTheOldOne() {
        SimLane after = move();
        after.store(after.chunk(10, "a", "b"));
        assertThat(after.trim(11).offsets()).containsExactly(11);
        assertThat(after.failureAt(0).resumeOffset()).isEqualTo(11);
        assertOldSpanGoes();
    }

    @Test
    void aSpanThatHasExpiredIsDropped() {
        SimLane after = move();
        cluster.alter("s", 1000, 0, false);
        assertOldSpanGoes();
        assertThat(after.failureAt(0).resumeOffset()).isEqualTo(10);
    }

    @Test
    void aNewSpanThatHasTheRetainedSizeDropsTheOldOne() {
        SimLane after = move();
        cluster.alter("s", 0, 10_000, false);
        IntStream.range(10, 60).forEach(i -> after.store(after.chunk(i, "-".repeat(500))));
        assertOldSpanGoes();
        assertThat(after.describe().startOffsets()[0]).isGreaterThan(10);
    }

    @Test
    void offsetsAreNotUsedTwiceWhenBothLogsLoseRecords() {
        losePowerEverywhere();
        long first = before.store(before.chunk(10, "a"));
        SimLane after = move();
        long second = after.store(after.chunk(11, "b"));
        losePowerEverywhere();
        assertThat(second).isEqualTo(first + 1);
        assertThat(after.store(after.chunk(12, "c"))).isEqualTo(2 * AdvanceLog.Losses.OFFSETS_PER_LOSS);
    }

    private void losePowerEverywhere() {
        cluster.killAll();
        cluster.nodes.forEach(SimNode::losePower);
        cluster.startAll();
    }

    private void assertOldSpanGoes() {
        cluster.simulator.runFor(SimLayout.CLEANER_DEADLINE.multipliedBy(2));
        LookupStreams.Result routes =
                cluster.insist(0, new LookupStreams(List.of("s"))).response();
        assertThat(routes.streams().get(0).earlier()).isEmpty();
        assertThat(cluster.files()).noneMatch(file -> file.contains(values.get(0)));
    }

    private SimLane move() {
        Endpoint broker = cluster.connect(before.brokerId(), true);
        assertThat(IntStream.range(1, 5)
                        .mapToObj(epoch -> new ShedLanes(before.logId(), epoch, neighbour.logId(), 1000, false))
                        .map(shed -> Outcome.of(broker, shed).in(cluster.simulator))
                        .filter(Outcome::succeeded))
                .extracting(shed -> shed.response().lanes())
                .containsExactly(1);
        return cluster.awaitOwner("s");
    }
}
