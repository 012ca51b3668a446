package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.sim.Outcome;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DropTest {
    private final SimRig rig = new SimRig();
    private final Segment kept = rig.sealed(Segment.of(4, "a"));
    private final Segment dropped = rig.sealed(Segment.of(5, "b"));
    private long drops;

    @Test
    void onlyWhatTheCoordinatorCallsDroppedIsDeletedAndNoFileIsReadToFindIt() {
        rig.decide(dropped, 0);
        rig.coordinator.verdicts.remove(kept.id);
        rig.coordinator.reachable = false;
        rig.simDisk.resetCounts();
        countDrop();
        rig.runSeconds(10);
        assertThat(rig.files()).hasSize(2);

        rig.coordinator.reachable = true;
        rig.runSeconds(2);

        assertThat(rig.files()).containsExactly(kept.file(true));
        assertThat(rig.simDisk.reads()).isZero();
        assertThat(rig.simDisk.openHandles()).isEqualTo(1);
    }

    @Test
    void manyDropsShareOneQuestionAndTheLastIsNotMissed() {
        rig.runSeconds(10);
        countDrop();
        rig.simulator.runFor(Duration.ofMillis(100));
        int polls = rig.coordinator.polls.get();
        rig.decide(dropped, 0);
        IntStream.range(0, 100).forEach(i -> countDrop());
        rig.runSeconds(2);
        assertThat(rig.files()).containsExactly(kept.file(true));

        rig.core.execute(() -> rig.backup.onDrops(drops));
        rig.runSeconds(100);
        assertThat(rig.coordinator.polls.get()).isEqualTo(polls + 1);
    }

    @Test
    void aReplicaThatIsDroppedWhileItIsBeingSealedIsDeleted() {
        Segment sealing = rig.store(Segment.of(6, "c"));
        rig.syncer.pause();
        rig.decide(sealing, sealing.length());
        rig.runSeconds(3);
        rig.decide(sealing, 0);
        countDrop();
        rig.simulator.runFor(Duration.ofMillis(100));

        rig.syncer.resume();
        rig.runSeconds(1);

        assertThat(rig.files()).containsExactly(kept.file(true), dropped.file(true));
    }

    @Test
    void aDropDuringARestoreIsNotForgotten() {
        Segment restored = rig.source(new SimRig()).sealed(Segment.of(6, "c"));
        rig.decide(restored, 0);
        rig.restore(restored).response();

        rig.until("the deletion", () -> !rig.files().contains(restored.file(true)));

        assertThat(rig.meter("replicas")).isEqualTo(2);
    }

    @Test
    void aReadThatMeetsADeletionReportsNoDamage() throws IOException {
        BackupConfig config = new BackupConfig(0, Rig.WINDOW, "", 1, rig.scrubInterval, 0);
        Catalog catalog = new Catalog(rig.disk, new Space(config, rig.disk, rig.core));
        ReplicaId id = new ReplicaId(dropped.logId, dropped.id);
        Replica replica = catalog.addFound(id, true);
        Reads reads = new Reads(catalog, id, rig.core.allocator());
        Outcome<ReadLane.Result> read = new Outcome<>();

        replica.file().delete();
        reads.readLane(dropped.readLane(), read);

        assertThat(read.failure().error()).isEqualTo(ErrorCode.DAMAGED);
        assertThat(catalog.damaged()).isEmpty();
    }

    @Test
    void anInventoryThatOverlapsADropDoesNotMissTheReplica() {
        rig.coordinator.list(dropped);
        List<Runnable> answers = new ArrayList<>();
        rig.coordinator.listDelivery = answers::add;
        rig.core.execute(rig.backup::onBackInTouch);
        rig.until("the question", () -> !answers.isEmpty());
        rig.decide(dropped, 0);
        countDrop();
        rig.until("the deletion", () -> rig.files().size() == 1);

        rig.core.execute(answers.get(0));
        rig.runSeconds(1);

        assertThat(rig.backup.damagedSegments()).isEmpty();
    }

    @Test
    void aDraftIsSealedOrDeletedByTheVerdictAndItsFenceOutlivesAllData() {
        Segment swapped = Segment.of(6, "c", "d");
        Segment abandoned = Segment.of(7, "e");
        rig.fenced(kept);
        for (Segment draft : List.of(swapped, abandoned)) {
            rig.settle(draft, 0, 1).response();
            rig.settle(draft, 1, draft.count()).response();
        }
        rig.runSeconds(20);
        rig.losePower();
        rig.seal(swapped, swapped.count());
        assertThat(rig.values(swapped.readLane())).containsExactly("c", "d");

        List.of(kept, dropped, swapped, abandoned).forEach(segment -> rig.decide(segment, 0));
        countDrop();
        rig.runSeconds(2);
        assertThat(rig.files()).containsExactly(Segment.LOG + ".fence");

        rig.losePower();
        assertThat(rig.call(abandoned.write(1, 0, true, true), abandoned.entries())
                        .failure()
                        .error())
                .isEqualTo(ErrorCode.FENCED);
        assertThat(rig.append(dropped, 0, 2).failure().error()).isEqualTo(ErrorCode.FENCED);
    }

    private void countDrop() {
        long count = ++drops;
        rig.core.execute(() -> rig.backup.onDrops(count));
    }
}
