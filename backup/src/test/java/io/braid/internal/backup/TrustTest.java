package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.Fence.Trust;
import io.braid.internal.protocol.message.Register.Loss;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a backup says of its own losses, and how far a recovery may then believe it. */
class TrustTest {
    private final SimRig rig = new SimRig();
    private final Segment segment = Segment.of(5, "a", "b");
    private final Segment absent = Segment.of(6, "c");
    private final Segment later = Segment.of(Rig.LAST_SEGMENT + 1, "d");

    @BeforeEach
    void store() {
        rig.recordsLosses = true;
        rig.store(segment);
    }

    @Test
    void aKillOnAMachineThatStaysUpLosesNothing() {
        rig.restart();

        assertThat(rig.backup.loss()).isEqualTo(Loss.NOTHING);
        assertThat(rig.fenced(segment)).isEqualTo(holding(segment.length(), Trust.ALL));
        assertThat(rig.fenced(absent).trust()).isEqualTo(Trust.ALL);
    }

    @Test
    void aKillCountsAsARebootWhereBootsCannotBeToldApart() {
        rig.bootId = "";
        rig.close();
        rig.start();
        rig.restart();

        assertThat(rig.backup.loss()).isEqualTo(Loss.UNSYNCED);
    }

    @Test
    void aRebootAfterACleanStopLosesNothingButOneAfterTheNextStartMay() {
        rig.close();
        rig.losePower();
        assertThat(rig.fenced(segment)).isEqualTo(holding(segment.length(), Trust.ALL));

        rig.losePower();
        assertThat(rig.backup.loss()).isEqualTo(Loss.UNSYNCED);
    }

    @Test
    void afterARebootOnlyWhatWasSyncedOfEarlierSegmentsIsVouchedFor() {
        rig.runSeconds(1);
        rig.losePower();
        rig.restart();

        assertThat(rig.backup.loss()).isEqualTo(Loss.NOTHING);
        assertThat(rig.fenced(segment)).isEqualTo(holding(segment.length(), Trust.SYNCED));
        assertThat(rig.fenced(absent).trust()).isEqualTo(Trust.SYNCED);
        assertThat(rig.fenced(later).trust()).isEqualTo(Trust.ALL);
    }

    @Test
    void aLossIsReportedUntilTheCoordinatorHasRecordedIt() {
        rig.kill();
        rig.bootId = "second boot";
        for (int run = 0; run < 2; run++) {
            rig.open();
            assertThat(rig.backup.loss()).isEqualTo(Loss.UNSYNCED);
            rig.close();
        }
    }

    @Test
    void aWipedBackupNeverSaysAbsentAndConfirmsNoWriteThatItMayHaveFenced() {
        rig.fenced(segment);
        rig.kill();
        rig.simDisk.list().forEach(rig.simDisk::delete);
        rig.start();

        assertThat(rig.append(absent, 0, 2).failure().error()).isEqualTo(ErrorCode.REPLICA_CLOSED);
        assertThat(rig.append(absent, 0, 0).failure().error()).isEqualTo(ErrorCode.REPLICA_CLOSED);
        rig.store(later);
        assertThat(rig.fenced(segment)).isEqualTo(new Fence.Replica(0, 0, 0, Trust.UNKNOWN));
        assertThat(rig.fenced(later).trust()).isEqualTo(Trust.ALL);
        rig.settle(segment, 0, 3).response();
    }

    @Test
    void aFailedSyncIsRememberedThroughACleanStopAndItsBytesAreWrittenAnew() {
        failSync();
        assertThat(rig.backup.diskFailing()).isTrue();
        assertThat(rig.backup.damagedSegments()).containsExactly(segment.id);
        assertThat(rig.fenced(segment).trust()).isEqualTo(Trust.UNKNOWN);

        rig.close();
        rig.start();
        assertThat(rig.backup.loss()).isEqualTo(Loss.ANYTHING);
        rig.losePower();

        assertThat(rig.fenced(segment)).isEqualTo(holding(segment.length(), Trust.UNKNOWN));
    }

    @Test
    void bytesThatCannotBeWrittenAnewAfterAFailedSyncAreNeverSealedInPlace() {
        failSync();
        rig.simDisk.failNextSync();
        rig.restart();
        rig.decide(segment, segment.length());
        rig.runSeconds(5);
        assertThat(rig.files()).containsExactly(segment.file(false));
        assertThat(rig.backup.damagedSegments()).containsExactly(segment.id);

        rig.restart();
        rig.seal(segment, 3);
        rig.losePower();
        assertThat(rig.values(segment.readLane())).containsExactly("a", "b");
    }

    @Test
    void aRecoveryReplacesAReplicaWhoseSyncFailedAndIsNeverToldThatItWasAbsent() {
        failSync();

        assertThat(rig.settle(segment, 0, 3).failure().error()).isEqualTo(ErrorCode.DISK_FAILED);
        rig.runSeconds(1);
        assertThat(rig.fenced(segment)).isEqualTo(new Fence.Replica(0, 0, 0, Trust.UNKNOWN));

        rig.settle(segment, 0, 3).response();
        rig.losePower();
        assertThat(rig.values(segment.readLane())).containsExactly("a", "b");
    }

    @Test
    void aWriteThatIsCutOffAtAnyByteIsATornTail() throws IOException {
        for (int length = segment.length() - 1; length >= segment.position(2); length--) {
            int end = FileHeader.BYTES + length;
            rig.edit(segment.file(false), bytes -> bytes.writerIndex(end));
            rig.restart();

            assertThat(rig.fenced(segment)).isEqualTo(holding(segment.position(2), Trust.ALL));
            assertThat(rig.backup.damagedSegments()).isEmpty();
        }
    }

    @Test
    void noFlippedBitPassesForATornTailOrCutsTheFile() throws IOException {
        rig.fenced(segment);
        ByteBuf intact = rig.contents(segment.file(false));
        for (int bit = FileHeader.BYTES * Byte.SIZE; bit < intact.readableBytes() * Byte.SIZE; bit++) {
            rig.simDisk.flipBit(segment.file(false), bit / Byte.SIZE, bit % Byte.SIZE);
            rig.restart();

            assertThat(rig.fenced(segment).trust()).as("bit %d", bit).isEqualTo(Trust.UNKNOWN);
            rig.simDisk.flipBit(segment.file(false), bit / Byte.SIZE, bit % Byte.SIZE);
        }
        assertThat(rig.contents(segment.file(false))).isEqualTo(intact);
    }

    @Test
    void aDamagedOrUnreadableMarkerOrFenceMeansThatAnythingMayBeLost() {
        List<Runnable> faults = List.of(
                () -> rig.simDisk.flipBit(RunMarker.NAME, FileHeader.BYTES + 12, 0),
                () -> rig.simDisk.makeUnreadable(RunMarker.NAME),
                () -> rig.simDisk.makeUnreadable(Segment.LOG + ".fence"));
        rig.fenced(segment);
        for (Runnable fault : faults) {
            rig.close();
            fault.run();
            rig.start();
            assertThat(rig.backup.loss()).isEqualTo(Loss.ANYTHING);
            assertThat(rig.fenced(segment)).isEqualTo(holding(segment.length(), Trust.UNKNOWN));

            rig.restart();
            assertThat(rig.backup.loss()).isEqualTo(Loss.NOTHING);
        }
    }

    private void failSync() {
        rig.simDisk.failNextSync();
        rig.runSeconds(1);
    }

    private Fence.Replica holding(int length, Trust trust) {
        return new Fence.Replica(length, segment.id - 1, Segment.PREDECESSOR_LENGTH, trust);
    }
}
