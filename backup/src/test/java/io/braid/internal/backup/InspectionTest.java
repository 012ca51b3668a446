package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.backup.FileCheck.Condition;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class InspectionTest {
    private final SimRig rig = new SimRig();
    private final Segment sealed = rig.sealed(Segment.of(9, "a", "b"));
    private final Segment open = rig.store(Segment.of(10, "c"));

    @Test
    void everyFileIsListedAndNoneIsWritten() throws IOException {
        rig.fenced(open);
        assertThat(new Inspection(rig.disk).lastRun()).isEqualTo(Inspection.LastRun.INTERRUPTED);
        rig.close();
        List<SimDisk> changes = CrashTest.crashPoints(rig.simDisk);

        Inspection found = new Inspection(rig.disk);

        assertThat(found.lastRun()).isEqualTo(Inspection.LastRun.CLOSED);
        assertThat(found.files()).hasSize(4).allMatch(FileCheck::isIntact);
        assertThat(found.fences()).map(it -> List.of(it.logId(), it.epoch())).containsExactly(List.of(Segment.LOG, 2));
        assertThat(found.replicas())
                .map(it -> List.<Object>of(it.segmentId(), it.sealed(), it.length(), it.entries()))
                .containsExactly(List.of(9L, true, sealed.length(), 3), List.of(10L, false, open.length(), 2));
        assertThat(changes).isEmpty();
        assertThat(rig.simDisk.openHandles()).isZero();
    }

    @Test
    void aFlippedBitInAnyByteOfAnyFileIsFoundAtOrBeforeThatByte() throws IOException {
        rig.fenced(open);
        for (String name : rig.disk.list()) {
            int size = rig.contents(name).readableBytes();
            for (int position = 0; position < size; position++) {
                rig.simDisk.flipBit(name, position, position % Byte.SIZE);
                FileCheck found = onlyFault();
                assertThat(List.of(found.name(), found.condition())).containsExactly(name, Condition.DAMAGED);
                assertThat(found.position()).isLessThanOrEqualTo(position);
                rig.simDisk.flipBit(name, position, position % Byte.SIZE);
            }
        }
        rig.flipBit(sealed.file(true), sealed.length() - 1);
        assertThat(onlyFault().position()).isEqualTo(FileHeader.BYTES + sealed.position(2));
    }

    @Test
    void aCutIsATornTailInAnOpenFileAndDamageInASealedOne() throws IOException {
        rig.edit(open.file(false), bytes -> bytes.writerIndex(bytes.writerIndex() - 1));
        assertThat(onlyFault().summary()).isEqualTo("torn tail at byte " + (FileHeader.BYTES + open.position(1)));

        rig.disk.delete(open.file(false));
        while (rig.contents(sealed.file(true)).isReadable()) {
            rig.edit(sealed.file(true), bytes -> bytes.writerIndex(bytes.writerIndex() - 1));
            assertThat(onlyFault().condition()).isEqualTo(Condition.DAMAGED);
        }
    }

    @Test
    void aSealThatLacksOnlyItsRenameIsIntactAndAnUnreadableFileHidesNoOther() throws IOException {
        rig.disk.rename(sealed.file(true), sealed.file(false));
        rig.simDisk.makeUnreadable(open.file(false));

        assertThat(onlyFault())
                .isEqualTo(new FileCheck(open.file(false), 0, Condition.UNREADABLE, 0, "Input/output error"));
    }

    private FileCheck onlyFault() throws IOException {
        List<FileCheck> faults = new Inspection(rig.disk)
                .files().stream().filter(file -> !file.isIntact()).toList();
        assertThat(faults).hasSize(1);
        return faults.get(0);
    }
}
