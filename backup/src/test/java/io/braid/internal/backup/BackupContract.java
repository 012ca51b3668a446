package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.Replicate;
import io.braid.internal.protocol.sim.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a backup does on any disk. */
abstract class BackupContract {
    Rig rig;
    private final Segment segment = Segment.of(5, "a", "b", "c");

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void aCompositePayloadIsStoredWhereverItsPartsEndAndIsReleased() {
        ByteBuf whole = segment.entries();
        CompositeByteBuf payload = Unpooled.compositeBuffer().addComponent(true, Unpooled.copyInt(0));
        for (int length : new int[] {segment.position(2), 5, 50, segment.length() - segment.position(2) - 55}) {
            payload.addComponent(true, Unpooled.directBuffer().writeBytes(whole, length));
        }

        rig.call(segment.write(1, 0, true, false), payload.skipBytes(4)).response();

        assertThat(payload.refCnt()).isZero();
        assertThat(rig.call(segment.readEntries(0)).payload()).isEqualTo(segment.entries());
        assertThat(rig.meter("written.bytes")).isEqualTo(segment.length());
        assertThat(rig.meter("queued.bytes")).isZero();
    }

    @Test
    void onlyAWriteAtTheEndIsTaken() {
        assertThat(rig.append(segment, 1, 2).failure().error()).isEqualTo(ErrorCode.REPLICA_CLOSED);
        rig.append(segment, 0, 2).response();

        for (int from : new int[] {0, 1, 3}) {
            assertThat(rig.append(segment, from, 4).failure().error()).isEqualTo(ErrorCode.REPLICA_CLOSED);
        }
        rig.append(segment, 2, 4).response();
        assertThat(rig.values(segment.readLane())).containsExactly("a", "b", "c");
    }

    @Test
    void badWritesAreRefusedWhole() {
        Replicate first = segment.write(1, 0, false, false);
        ByteBuf cut = segment.entries().writerIndex(segment.length() - 1);
        ByteBuf changed = segment.entries().setByte(segment.length() - 2, 'x');

        assertThat(rig.call(first, cut).failure().error()).isEqualTo(ErrorCode.CORRUPT_CHUNK);
        assertThat(rig.call(first, changed).failure().error()).isEqualTo(ErrorCode.CORRUPT_CHUNK);
        assertThat(rig.call(first, segment.entries(1, 2)).failure().error()).isEqualTo(ErrorCode.INVALID_REQUEST);
        assertThat(rig.call(first, Segment.of(6).entries()).failure().error()).isEqualTo(ErrorCode.INVALID_REQUEST);
        assertThat(rig.call(new Replicate(-1, 1, 5, 0, false, false), segment.entries())
                        .failure()
                        .error())
                .isEqualTo(ErrorCode.INVALID_REQUEST);
        assertThat(rig.call(new ReadEntries(3, 5, -1, 9, 9)).failure().error()).isEqualTo(ErrorCode.INVALID_REQUEST);
        assertThat(rig.files()).isEmpty();
        assertThat(cut.refCnt()).isZero();
    }

    @Test
    void anEmptyWriteOnlyChecksTheFence() {
        rig.call(segment.write(1, 0, true, false)).response();
        assertThat(rig.files()).isEmpty();

        rig.fencedLength(segment);

        assertThat(rig.call(segment.write(1, 0, false, false)).failure().error())
                .isEqualTo(ErrorCode.FENCED);
        rig.call(segment.write(2, 0, false, false)).response();
    }

    @Test
    void aFenceReportsEachReplicaInTheOrderAsked() {
        rig.store(segment);

        Fence.Result result =
                rig.call(new Fence(Segment.LOG, 2, new long[] {9, 5})).response();

        assertThat(result.replicas())
                .containsExactly(
                        new Fence.Replica(0, 0, 0, Fence.Trust.ALL),
                        new Fence.Replica(segment.length(), 4, Segment.PREDECESSOR_LENGTH, Fence.Trust.ALL));
        assertThat(rig.call(segment.fence(1)).failure().error()).isEqualTo(ErrorCode.FENCED);
        rig.store(new Segment(Segment.LOG + 2, 6));
    }

    @Test
    void aFenceOutlivesItsReplicasAndARestart() {
        rig.fencedLength(rig.store(segment));
        rig.decide(segment, 0);
        rig.until("the deletion", () -> rig.meter("replicas") == 0);

        rig.restart();

        assertThat(rig.append(segment, 0, 1).failure().error()).isEqualTo(ErrorCode.FENCED);
        assertThat(rig.files()).containsExactly("3.fence");
    }

    @Test
    void aRestartClosesOpenReplicasToAllButSettlingWrites() {
        rig.append(segment, 0, 2).response();

        rig.restart();

        assertThat(rig.append(segment, 2, 3).failure().error()).isEqualTo(ErrorCode.REPLICA_CLOSED);
        assertThat(rig.settle(segment, 3, 4).failure().error()).isEqualTo(ErrorCode.REPLICA_CLOSED);
        assertThat(rig.settle(Segment.of(5, "other"), 1, 2).failure().error()).isEqualTo(ErrorCode.REPLICA_CLOSED);
        rig.settle(segment, 0, 3).response();
        rig.settle(segment, 1, 2).response();
        rig.settle(segment, 3, 4).response();
        assertThat(rig.values(segment.readLane())).containsExactly("a", "b", "c");
    }

    @Test
    void aTornTailIsNotCountedAndNotCutUntilSettled() throws IOException {
        rig.store(segment);
        rig.kill();
        rig.edit(segment.file(false), bytes -> bytes.writerIndex(bytes.writerIndex() - 7));
        ByteBuf torn = rig.contents(segment.file(false));
        rig.start();

        assertThat(rig.fencedLength(segment)).isEqualTo(segment.position(3));
        assertThat(rig.call(segment.readLane()).failure().error()).isEqualTo(ErrorCode.DAMAGED);
        assertThat(rig.contents(segment.file(false))).isEqualTo(torn);

        rig.settle(segment, 3, 4).response();
        rig.restart();
        assertThat(rig.fencedLength(segment)).isEqualTo(segment.length());
    }

    @Test
    void aSealCutsTheReplicaAndItsIndexServesAfterARestart() {
        rig.seal(rig.store(segment), 3);
        rig.restart();

        assertThat(rig.values(segment.readLane(0, 3))).containsExactly("a", "b");
        assertThat(rig.call(segment.readLane()).failure().error()).isEqualTo(ErrorCode.DAMAGED);
        assertThat(rig.call(segment.readEntries(0)).payload()).isEqualTo(segment.entries(0, 3));
        assertThat(rig.call(segment.readEntries(3)).failure().error()).isEqualTo(ErrorCode.DAMAGED);
        assertThat(rig.call(segment.fence(2)).response().replicas())
                .containsExactly(
                        new Fence.Replica(segment.position(3), 4, Segment.PREDECESSOR_LENGTH, Fence.Trust.ALL));
        assertThat(rig.settle(segment, 1, 4).failure().error()).isEqualTo(ErrorCode.REPLICA_CLOSED);
        rig.settle(segment, 0, 3).response();
        assertThat(rig.meter("damaged")).isZero();
    }

    @Test
    void aFlippedBitIsNeverServedAndHidesNothingElse() throws IOException {
        rig.seal(rig.store(segment), 4);
        rig.flipBit(segment.file(true), segment.position(3) - 2);

        assertThat(rig.values(segment.readLane())).containsExactly("a");
        assertThat(rig.call(segment.readLane(1, 4)).failure().message()).contains("position " + segment.position(2));
        assertThat(rig.values(segment.readLane(2, 4))).containsExactly("c");
        assertThat(rig.call(segment.readEntries(0)).payload()).isEqualTo(segment.entries(0, 2));
        assertThat(rig.call(segment.readEntries(2)).failure().error()).isEqualTo(ErrorCode.DAMAGED);
        assertThat(rig.meter("damaged")).isEqualTo(1);
    }

    @Test
    void aLaterVersionIsRefusedAtStart() throws IOException {
        rig.fencedLength(rig.store(segment));
        rig.kill();
        for (String name : rig.disk.list()) {
            rig.edit(name, bytes -> setVersion(bytes, 2));
            assertThatThrownBy(rig::start).hasMessageContainingAll(name, "format version 2");
            rig.kill();
            rig.edit(name, bytes -> setVersion(bytes, 1));
        }
    }

    @Test
    void readsRunBesideWritesAndSeals() {
        Segment growing = new Segment(Segment.LOG, 8);
        List<String> values = IntStream.range(0, 300).mapToObj(i -> "v" + i).toList();
        values.forEach(value -> growing.chunk(1, value).chunk(2, "x".repeat(500)));
        rig.append(growing, 0, 1).response();
        for (int entry = 1; entry < growing.count(); entry += 2) {
            Outcome<ReadLane.Result> read = rig.send(growing.readLane(0, entry), Unpooled.EMPTY_BUFFER);
            rig.append(growing, entry, entry + 2).response();
            rig.until("the read", read::isDone);
            assertThat(TestChunks.values(read.payload())).isEqualTo(values.subList(0, entry / 2));
        }
        rig.decide(growing, growing.length());
        while (!rig.files().contains(growing.file(true))) {
            assertThat(rig.values(growing.readLane(298, growing.count()))).containsExactly("v298", "v299");
        }
        assertThat(rig.backup.freeBytes()).isPositive();
    }

    private static void setVersion(ByteBuf file, int version) {
        file.setInt(8, version).setInt(12, new EntryChecksum().of(file, 0, 12));
    }
}
