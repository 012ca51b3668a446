package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.SegmentStart;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.sim.Outcome;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReserveTest {
    /** So small that half of it is the reserve. */
    private static final int BYTES = 64_000;

    private static final String VALUE = "x".repeat(400);

    private final SimRig rig = new SimRig();
    private final Segment segment = rig.store(Segment.of(5));

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void inTheReserveOnlyChunksAndRestoresAreRefused(boolean byLimit) {
        Segment wanted = rig.source(new SimRig()).sealed(Segment.of(9, "r"));
        Segment filling = bounded(byLimit);
        boolean warned = false;
        while (appendChunk(filling).succeeded()) {
            warned |= rig.backup.diskFull() && rig.meter("used.bytes") < BYTES / 2.0 - 1000;
        }

        assertThat(warned).isTrue();
        assertThat(rig.backup.freeBytes()).isBetween(BYTES / 2L - 1000, BYTES / 2L);
        assertThat(rig.append(filling, filling.count() - 1, filling.count())
                        .failure()
                        .error())
                .isEqualTo(ErrorCode.DISK_FULL);
        assertThat(rig.append(Segment.of(7, "a"), 0, 2).failure().error()).isEqualTo(ErrorCode.DISK_FULL);
        assertThat(rig.restore(wanted).failure().error()).isEqualTo(ErrorCode.DISK_FULL);
        assertThat(rig.meter("replicas")).isEqualTo(2);

        rig.store(new Segment(Segment.LOG, 7).checkpoint(1000));
        rig.settle(Segment.of(8, VALUE), 0, 2).response();
        assertThat(rig.fenced(filling).trust()).isEqualTo(rig.fenced(segment).trust());
        rig.seal(filling, filling.count() - 1);
        assertThat(rig.backup.diskFailing()).isFalse();
        assertThat(rig.backup.damagedSegments()).isEmpty();

        rig.decide(filling, 0);
        rig.core.execute(() -> rig.backup.onDrops(1));
        rig.until("room", () -> !rig.backup.diskFull());
        rig.restore(wanted).response();
    }

    @Test
    void aRefusedReplicaTakesChunksAgainOnceThereIsRoom() {
        Segment filling = bounded(true);
        Segment large = rig.store(new Segment(Segment.LOG, 7).checkpoint(BYTES / 2));
        assertThat(appendChunk(filling).failure().message()).contains("disk.limit");

        rig.decide(large, 0);
        rig.until("room", () -> !rig.backup.diskFull());

        rig.append(filling, 1, 2).response();
        assertThat(rig.values(filling.readLane())).containsExactly(VALUE);
    }

    @Test
    void aFullDiskIsNotCalledRoomyForALittleRoom() {
        bounded(true);
        Segment large = rig.store(new Segment(Segment.LOG, 7).checkpoint(26_000));
        assertThat(rig.backup.diskFull()).isFalse();
        Segment small = rig.store(new Segment(Segment.LOG, 8).checkpoint(3000));
        assertThat(rig.backup.diskFull()).isTrue();

        rig.decide(small, 0);
        rig.until("the deletion", () -> rig.meter("used.bytes") < 27_000);
        assertThat(rig.backup.diskFull()).isTrue();

        rig.decide(large, 0);
        rig.until("room", () -> !rig.backup.diskFull());
    }

    @Test
    void nothingPassesTheLimitAndASealWaitsForRoom() {
        Segment filling = bounded(true);
        appendChunk(filling).response();
        int rest = (int) rig.backup.freeBytes() - FileHeader.BYTES - SegmentStart.BYTES - Entry.HEADER_BYTES;
        assertThat(rig.settle(new Segment(Segment.LOG, 7).checkpoint(rest + 1), 0, 2)
                        .failure()
                        .error())
                .isEqualTo(ErrorCode.DISK_FULL);
        Segment large = rig.store(new Segment(Segment.LOG, 7).checkpoint(rest));

        rig.decide(filling, filling.length());
        rig.runSeconds(5);
        assertThat(rig.meter("used.bytes")).isEqualTo(BYTES);
        assertThat(rig.fencedLength(filling)).isEqualTo(filling.length());
        assertThat(rig.backup.diskFailing()).isFalse();

        rig.decide(large, 0);
        rig.seal(filling, filling.count());
    }

    @Test
    void theCountOfBytesFollowsTheFiles() throws IOException {
        Segment restored = rig.source(new SimRig()).sealed(Segment.of(9, "r", "s"));
        Segment cut = rig.store(Segment.of(6, "a", VALUE));
        Segment kept = rig.store(Segment.of(7, "a"));
        List<Runnable> changes = List.of(
                () -> rig.seal(cut, 2),
                () -> rig.restore(restored).response(),
                () -> rig.restore(kept).response(),
                () -> rig.restore(Segment.of(8, "nowhere")).response(),
                () -> rig.simDisk.flipBit(restored.file(true), 60, 0),
                () -> rig.restore(restored).response(),
                rig::restart,
                () -> rig.decide(segment, 0));
        for (Runnable change : changes) {
            change.run();
            rig.runSeconds(10);
            long bytes = 0;
            for (String name : rig.files()) {
                bytes += rig.disk.size(name);
            }
            assertThat(rig.meter("used.bytes")).isEqualTo((double) bytes);
        }
    }

    /** Returns an open replica of the new run. */
    private Segment bounded(boolean byLimit) {
        if (byLimit) {
            rig.diskLimitBytes = BYTES;
        } else {
            rig.simDisk.setCapacity(BYTES);
        }
        rig.restart();
        return rig.store(Segment.of(6));
    }

    private Outcome<Done> appendChunk(Segment target) {
        target.chunk(1, VALUE);
        return rig.append(target, target.count() - 1, target.count());
    }
}
