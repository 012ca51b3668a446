package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Register;
import java.util.List;
import org.junit.jupiter.api.Test;

class FullDiskTest {
    private final SimRig rig = new SimRig();
    private final Segment segment = rig.store(Segment.of(5, "a", "b"));

    @Test
    void aFenceOnAFullDiskSurvivesEveryCrashAndIsTidiedOnceThereIsRoom() {
        rig.fenced(segment);
        rig.simDisk.setFull(true);
        List<SimDisk> steps = CrashTest.crashPoints(rig.simDisk);
        assertThat(rig.call(segment.fence(3)).response().replicas().get(0).length())
                .isEqualTo(segment.length());
        CrashTest.afterEveryCrash(
                steps,
                crashed -> assertThat(crashed.append(segment, 0, 0).failure().error())
                        .isEqualTo(ErrorCode.FENCED));

        rig.losePower();
        assertThat(rig.call(segment.fence(2)).failure().error()).isEqualTo(ErrorCode.FENCED);

        rig.simDisk.setFull(false);
        rig.call(segment.fence(4)).response();
        assertThat(rig.files()).containsExactly(segment.file(false), Segment.LOG + ".fence");
    }

    @Test
    void aFullDiskStartsReadsAndDeletesAndFinishesASealOnceThereIsRoom() {
        Segment dropped = rig.store(Segment.of(6, "c"));
        rig.simDisk.setFull(true);
        rig.decide(segment, segment.position(2));
        rig.runSeconds(3);
        rig.restart();
        rig.decide(dropped, 0);
        rig.runSeconds(3);

        assertThat(rig.backup.diskFull()).isTrue();
        assertThat(rig.files()).containsExactly(segment.file(false));
        assertThat(rig.values(segment.readLane(0, 2))).containsExactly("a");
        assertThat(rig.fencedLength(segment)).isEqualTo(segment.position(2));
        assertThat(rig.backup.damagedSegments()).isEmpty();

        rig.simDisk.setFull(false);
        rig.seal(segment, 2);
        rig.until("a fit disk", () -> !rig.backup.diskFailing());
    }

    @Test
    void noUnsyncedWriteIsConfirmedWhileTheMarkerStillSaysClosed() {
        Segment next = Segment.of(6, "c");
        rig.close();
        rig.simDisk.setFull(true);
        rig.start();
        rig.simDisk.setFull(false);

        assertThat(rig.append(next, 0, 2).failure().message()).contains(RunMarker.NAME);

        rig.runSeconds(2);
        rig.until("room", () -> !rig.backup.diskFull());
        rig.store(next);
        rig.losePower();
        assertThat(rig.backup.loss()).isEqualTo(Register.Loss.UNSYNCED);
    }

    @Test
    void onlyARecoveryWritesOverWhatAFailedWriteLeft() {
        segment.chunk(1, "c");
        rig.simDisk.setFull(true);
        assertThat(rig.append(segment, 3, 4).failure().error()).isEqualTo(ErrorCode.DISK_FAILED);
        rig.simDisk.setFull(false);
        assertThat(rig.append(segment, 3, 4).failure().error()).isEqualTo(ErrorCode.DISK_FAILED);

        rig.settle(segment, 3, 4).response();

        rig.losePower();
        assertThat(rig.values(segment.readLane())).containsExactly("a", "b", "c");
    }

    @Test
    void aRestoreThatFindsNoRoomLeavesNoDraft() {
        Segment wanted = rig.source(new SimRig()).sealed(Segment.of(6, "c"));
        rig.simDisk.setFull(true);

        assertThat(rig.restore(wanted).failure().error()).isEqualTo(ErrorCode.DISK_FAILED);
        assertThat(rig.files()).containsExactly(segment.file(false));
    }
}
