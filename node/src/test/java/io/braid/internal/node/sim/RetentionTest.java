package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AlterStream;
import io.braid.internal.protocol.message.DescribeLanes;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.sim.Outcome;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Two streams in one log, on one broker with three backups of its own. */
class RetentionTest {
    private static final String PADDING = ".".repeat(500);

    private SimCluster cluster;
    private SimLane kept;
    private SimLane busy;

    @BeforeEach
    void startUnlimited() {
        start(layout -> {});
    }

    @Test
    void aTrimSurvivesARestartAndAReaderBehindItIsToldTheStart() {
        List<String> values = busy.fill(300);
        long whole = busy.describe().storedBytes()[0];
        assertThat(busy.trim(200).offsets()).containsExactly(200);
        assertThat(busy.trim(100).offsets()).containsExactly(200);
        assertThat(busy.trim(301).refusals().get(0).failure().error()).isEqualTo(ErrorCode.OFFSET_OUT_OF_RANGE);
        restartAll();

        assertThat(busy.failureAt(199).failure().error()).isEqualTo(ErrorCode.BEHIND_START);
        assertThat(busy.failureAt(0).resumeOffset()).isEqualTo(200);
        assertThat(busy.read(200)).isEqualTo(values.subList(200, 300));
        runSeconds(6);
        assertThat(busy.describe().storedBytes()[0]).isBetween(whole / 3, whole / 3 + 200);
        assertThat(cluster.diskBytes()).isLessThan(3 * whole / 2);
    }

    @Test
    void retentionBySizeKeepsAtLeastThatMuchAndLittleMore() {
        cluster.alter("busy", 0, 20_000, false);
        List<String> values = busy.fill(300);
        runSeconds(2);
        DescribeLanes.Result lane = busy.describe();
        assertThat(lane.storedBytes()[0]).isBetween(20_000L, 21_000L);
        assertThat(busy.read(lane.startOffsets()[0])).isEqualTo(values.subList((int) lane.startOffsets()[0], 300));
    }

    @Test
    void retentionByAgeEmptiesAQuietLaneWhoseOffsetsThenGoOn() {
        cluster.alter("busy", 10_000, 0, false);
        busy.store(busy.chunk(0, "secret"));
        runSeconds(9);
        assertThat(busy.read(0)).containsExactly("secret");
        runSeconds(1 + SimLayout.CLEANER_DEADLINE.toSeconds() + 2);
        assertThat(cluster.files()).noneMatch(file -> file.contains("secret"));

        restartAll();
        assertThat(busy.describe().storedBytes()).containsExactly(0);
        assertThat(busy.store(busy.chunk(1, "next"))).isEqualTo(1);
        assertThat(busy.read(1)).containsExactly("next");
    }

    @Test
    void aSlowStreamDoesNotPinTheDiskOfABusyOne() {
        cluster.alter("busy", 1000, 0, false);
        List<String> slow = new ArrayList<>();
        for (int i = 0; i < 3000; i++) {
            busy.store(busy.chunk(i, PADDING));
            if (i % 30 == 0) {
                slow.add("slow" + i);
                kept.store(kept.chunk(i / 30, "slow" + i));
                cluster.simulator.runFor(Duration.ofMillis(200));
            }
        }
        runSeconds(8);
        assertThat(cluster.diskBytes()).isLessThan(2 * 3 * kept.describe().storedBytes()[0] + 10_000);
        assertThat(cluster.metric("braid.broker.rewritten.bytes")).isBetween(1L, 3000L * PADDING.length() / 4);
        restartAll();
        assertThat(kept.read(0)).isEqualTo(slow);
    }

    @Test
    void aLittleDeletedDataLeavesEveryDiskByTheDeadlineThoughItsBrokerRestarts() {
        busy.store(busy.chunk(0, "secret"));
        List<String> values = kept.fill(200);
        busy.store(busy.chunk(1, "secret"));
        cluster.delete("busy");
        cluster.killAll();
        cluster.startAll();
        runSeconds(SimLayout.CLEANER_DEADLINE.toSeconds() + 2);
        assertThat(cluster.files()).noneMatch(file -> file.contains("secret"));
        assertThat(cluster.awaitOwner("kept").read(0)).isEqualTo(values);
    }

    @Test
    void aSegmentThatCannotBeReadStopsNoOtherCleaning() {
        kept.store(kept.chunk(0, PADDING));
        busy.fill(600);
        runSeconds(3);
        for (SimNode backup : cluster.nodes.subList(1, 4)) {
            backup.disk().flipBit(backup.oldestSealedFile(), 300, 0);
        }
        cluster.delete("busy");
        runSeconds(15);
        assertThat(cluster.diskBytes()).isLessThan(4L * cluster.layout.virtualSegmentBytes);
    }

    @Test
    void fullDisksRefuseRecordsUntilAStreamIsDeleted() {
        start(layout -> layout.diskLimitBytes = 1 << 20);
        int slow = 0;
        Produce.Result result;
        int sequence = 0;
        do {
            if (sequence % 20 == 0 && sequence < 800) {
                kept.store(kept.chunk(slow++, "slow"));
            }
            result = busy.send(busy.chunk(sequence, PADDING))
                    .in(cluster.simulator)
                    .response();
            sequence += result.refusals().isEmpty() ? 1 : 0;
            cluster.simulator.runFor(Duration.ofMillis(5));
        } while (result.refusals().stream()
                .noneMatch(refusal -> refusal.failure().is(ErrorCode.DISK_FULL)));
        assertThat(cluster.diskBytes()).isBetween(3L << 19, 3L << 20);
        assertThat(cluster.status().problems()).isNotEmpty();
        assertThat(busy.trim(1).offsets()).containsExactly(1);

        cluster.delete("busy");
        cluster.awaitHealthy();
        runSeconds(1);
        assertThat(kept.store(kept.chunk(slow, "slow"))).isEqualTo(slow);
        assertThat(kept.read(0)).hasSize(slow + 1);
    }

    @Test
    void aLossLeavesTheEndOfASealedStreamThatACheckpointHasSeen() {
        kept.store(kept.chunk(0, "last"));
        cluster.alter("kept", AlterStream.KEEP, AlterStream.KEEP, true);
        busy.fill(200);
        runSeconds(2);
        cluster.killAll();
        cluster.nodes.forEach(SimNode::losePower);
        cluster.startAll();

        assertThat(busy.describe().endOffsets()[0]).isGreaterThan(200);
        assertThat(kept.describe().endOffsets()).containsExactly(1);
    }

    @Test
    void fullDisksRecoverThoughOnlyATenthOfEachSegmentIsDeleted() {
        start(layout -> {
            layout.diskLimitBytes = 1 << 20;
            layout.cleanerDeadline = Duration.ofDays(7);
        });
        int[] sequences = new int[2];
        for (int i = 0; cluster.status().problems().isEmpty(); i++) {
            int which = i % 10 == 0 ? 0 : 1;
            SimLane lane = which == 0 ? busy : kept;
            Outcome<Produce.Result> sent =
                    lane.send(lane.chunk(sequences[which], PADDING)).in(cluster.simulator);
            sequences[which] += sent.succeeded() && sent.response().refusals().isEmpty() ? 1 : 0;
            cluster.simulator.runFor(Duration.ofMillis(20));
        }

        cluster.delete("busy");

        cluster.awaitHealthy();
        assertThat(kept.read(0)).hasSizeGreaterThanOrEqualTo(sequences[1]);
    }

    @Test
    void aReaderHearsOfALossThoughTheCleanerHasMergedBothSidesOfIt() {
        kept.store(kept.chunk(0, "before"));
        runSeconds(1);
        cluster.killAll();
        cluster.nodes.forEach(SimNode::losePower);
        cluster.startAll();
        kept.store(kept.chunk(1, "after"));
        busy.fill(200);
        cluster.delete("busy");
        runSeconds(8);
        restartAll();

        assertThat(kept.readUntilLoss()).containsExactly("before");
    }

    @Test
    void aSealedStreamStillAnswersARetryButTakesNothingNew() {
        kept.store(kept.chunk(0, "last"));
        cluster.alter("kept", AlterStream.KEEP, AlterStream.KEEP, true);
        restartAll();
        assertThat(kept.store(kept.chunk(0, "last"))).isZero();
        assertThat(kept.refusalOf(kept.chunk(1, "more")).error()).isEqualTo(ErrorCode.SEALED);
        assertThat(kept.describe().states()).containsExactly(DescribeLanes.SEALED);
        assertThat(kept.failureAt(1).failure().error()).isEqualTo(ErrorCode.SEALED);
    }

    private void start(Consumer<SimLayout> change) {
        cluster = SimCluster.start(layout -> {
            layout.brokers = 1;
            layout.separateBackups = 3;
            change.accept(layout);
        });
        kept = cluster.createLane("kept");
        busy = cluster.createLane("busy");
    }

    private void restartAll() {
        cluster.killAll();
        cluster.startAll();
    }

    private void runSeconds(long seconds) {
        cluster.simulator.runFor(Duration.ofSeconds(seconds));
    }
}
