package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.message.ListReplicas;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ScrubTest {
    private final SimRig rig = new SimRig();
    private final Segment first = rig.sealed(Segment.of(5, "a", "b"));
    private final Segment second = rig.sealed(Segment.of(6, "c"));
    private final Segment third = rig.sealed(Segment.of(7, "d"));

    @BeforeEach
    void scrubEachSecond() {
        rig.coordinator.list(first, second, third);
        rig.scrubInterval = Duration.ofSeconds(1);
        rig.close();
        rig.start();
    }

    @Test
    void aFlippedBitAnywhereInASealedFileIsFoundAndARestoreMendsIt() throws IOException {
        rig.source(new SimRig()).sealed(first);
        ByteBuf intact = rig.contents(first.file(true));
        for (int position = 0; position < intact.readableBytes(); position++) {
            rig.simDisk.flipBit(first.file(true), position, position % Byte.SIZE);
            rig.runSeconds(2);
            assertThat(rig.backup.damagedSegments()).as("byte %d", position).containsExactly(first.id);

            rig.restore(first).response();
            assertThat(rig.contents(first.file(true))).isEqualTo(intact);
            assertThat(rig.backup.damagedSegments()).isEmpty();
        }
    }

    @Test
    void openReplicasAreVerifiedToo() {
        rig.store(Segment.of(8, "intact"));
        Segment flipped = rig.store(Segment.of(9, "e"));
        Segment deleted = rig.store(Segment.of(10, "f"));
        rig.simDisk.flipBit(flipped.file(false), FileHeader.BYTES + flipped.length() - 1, 0);
        rig.simDisk.delete(deleted.file(false));

        rig.runSeconds(2);

        assertThat(rig.backup.damagedSegments()).containsExactly(flipped.id, deleted.id);
    }

    @Test
    void heartbeatsGoRoundMoreDamageThanOneTakes() {
        int missing = Heartbeat.MAX_DAMAGED_SEGMENTS + 10;
        LongStream.range(100, 100 + missing)
                .forEach(id -> rig.coordinator.listed.add(new ListReplicas.Sealed(first.logId, id, 100)));
        rig.until("the inventory", () -> rig.meter("damaged") == missing);

        long[] one = rig.backup.damagedSegments();
        long[] next = rig.backup.damagedSegments();

        assertThat(one).hasSize(Heartbeat.MAX_DAMAGED_SEGMENTS);
        assertThat(LongStream.concat(LongStream.of(one), LongStream.of(next)).distinct())
                .hasSize(missing);
    }

    @Test
    void anUnreadableFileDoesNotHideTheDamageAfterIt() {
        rig.simDisk.makeUnreadable(first.file(true));
        rig.simDisk.flipBit(third.file(true), FileHeader.BYTES, 0);

        rig.runSeconds(2);

        assertThat(rig.backup.damagedSegments()).containsExactly(first.id, third.id);
    }

    @Test
    void unreadableReplicasStopNeitherAStartNorOtherReplicas() {
        Segment open = rig.store(Segment.of(8, "e"));
        rig.close();
        rig.simDisk.makeUnreadable(open.file(false));
        rig.simDisk.makeUnreadable(third.file(true));
        rig.start();
        rig.runSeconds(2);

        assertThat(rig.backup.damagedSegments()).containsExactly(third.id, open.id);
        assertThat(rig.values(first.readLane())).containsExactly("a", "b");
        assertThat(rig.values(rig.sealed(Segment.of(9, "f")).readLane())).containsExactly("f");
        rig.source(new SimRig()).sealed(open);
        rig.restore(open).response();
        assertThat(rig.values(open.readLane())).containsExactly("e");
    }

    @Test
    void aMissingFileIsReportedUntilItsReplicaIsDropped() {
        rig.close();
        rig.simDisk.delete(second.file(true));
        rig.start();
        rig.runSeconds(1);
        assertThat(rig.backup.damagedSegments()).containsExactly(second.id);
        assertThat(rig.fenced(second).trust()).isEqualTo(Fence.Trust.UNKNOWN);

        rig.coordinator.listed.remove(1);
        rig.decide(second, 0);
        rig.runSeconds(61);
        assertThat(rig.backup.damagedSegments()).isEmpty();
    }

    @Test
    void aReplicaThatIsNotListedIsDeletedOnlyOnAVerdict() {
        rig.coordinator.listed.clear();
        rig.runSeconds(3);
        assertThat(rig.files()).hasSize(3);

        rig.coordinator.reachable = false;
        rig.decide(second, 0);
        rig.runSeconds(3);
        rig.coordinator.reachable = true;
        rig.runSeconds(30);
        assertThat(rig.files()).containsExactly(first.file(true), third.file(true));
    }

    @Test
    void intactReplicasAreReadOnceARoundAndLeaveNoHandleOpen() {
        rig.runSeconds(10);
        rig.close();

        int bytes = first.length() + second.length() + third.length();
        assertThat(rig.meter("scrubbed.bytes")).isBetween(9.0 * bytes, 11.0 * bytes);
        assertThat(rig.backup.damagedSegments()).isEmpty();
        assertThat(rig.simDisk.openHandles()).isZero();
    }
}
