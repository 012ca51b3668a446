package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AwaitSync;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fence;
import io.braid.internal.protocol.sim.Outcome;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SyncTest {
    private final SimRig rig = new SimRig();
    private final SimDisk disk = rig.simDisk;
    private final Segment segment = Segment.of(5, "a", "b", "c");

    @Test
    void aPlainWriteIsOneCallConfirmedAtOnceAndSyncedWithinTheWindow() {
        rig.store(segment);
        assertThat(List.of(disk.writes(), disk.syncs())).containsExactly(1, 0);
        assertThat(rig.meter("unsynced.bytes")).isEqualTo(segment.length());

        rig.simulator.runFor(Rig.WINDOW);

        assertThat(disk.unsyncedBytes()).isZero();
        assertThat(rig.meter("unsynced.bytes")).isZero();
    }

    @Test
    void steadyWritesDoNotPutTheSyncOff() {
        int stepsPerWindow = 10;
        IntStream.range(0, 100).forEach(i -> segment.checkpoint(100));
        for (int entry = 0; entry < segment.count(); entry++) {
            rig.append(segment, entry, entry + 1).response();
            rig.simulator.runFor(Rig.WINDOW.dividedBy(stepsPerWindow));

            assertThat(disk.unsyncedBytes()).isLessThan(stepsPerWindow * 112);
        }
        assertThat(disk.syncs()).isLessThan(30);
    }

    @Test
    void oneSyncServesAllWaitingWritesAndHoldsUpNoOtherLog() {
        rig.syncer.pause();
        List<Outcome<Done>> writes = IntStream.range(0, 4)
                .mapToObj(entry -> rig.send(segment.write(1, entry, true, false), segment.entries(entry, entry + 1)))
                .toList();
        rig.store(new Segment(Segment.LOG + 2, 6));
        assertThat(writes).noneMatch(Outcome::isDone);

        rig.syncer.resume();

        writes.forEach(write -> write.in(rig.simulator).response());
        assertThat(disk.syncs()).isEqualTo(1);
    }

    @Test
    void awaitSyncWaitsWithoutHurrying() {
        rig.store(segment);
        Outcome<Done> waiting = rig.send(new AwaitSync(Segment.LOG, 5, segment.length()), Unpooled.EMPTY_BUFFER);
        rig.simulator.runFor(Rig.WINDOW.dividedBy(4));
        assertThat(disk.syncs()).isZero();
        assertThat(waiting.isDone()).isFalse();

        waiting.in(rig.simulator).response();

        assertThat(disk.unsyncedBytes()).isZero();
        assertThat(rig.call(new AwaitSync(Segment.LOG, 5, 9999)).failure().error())
                .isEqualTo(ErrorCode.DAMAGED);
        assertThat(rig.call(new AwaitSync(Segment.LOG, 6, 1)).failure().error()).isEqualTo(ErrorCode.DAMAGED);
    }

    @Test
    void whatAKilledRunLeftUnsyncedIsSyncedWithoutAScan() {
        rig.store(segment);

        rig.restart();
        rig.simulator.runFor(Rig.WINDOW);

        assertThat(disk.unsyncedBytes()).isZero();
        assertThat(disk.reads()).as("the marker's two parts, and the header").isEqualTo(3);
    }

    @Test
    void closingSyncsAndClosesEverything() {
        rig.store(segment);

        rig.close();

        assertThat(disk.unsyncedBytes()).isZero();
        assertThat(disk.openHandles()).isZero();
    }

    @Test
    void aFailedSyncRetiresTheReplicaAndIsNeverRetried() {
        disk.failNextSync();

        List<Outcome<?>> outcomes = List.of(
                rig.call(segment.write(1, 0, true, false), segment.entries(0, 2)),
                rig.append(segment, 2, 3),
                rig.call(new AwaitSync(Segment.LOG, 5, 1)));
        rig.decide(segment, segment.position(2));
        rig.runSeconds(5);

        assertThat(outcomes).allMatch(outcome -> outcome.failure().is(ErrorCode.DISK_FAILED));
        assertThat(disk.syncs()).isEqualTo(1);
        assertThat(rig.fenced(segment)).isEqualTo(new Fence.Replica(0, 0, 0, Fence.Trust.UNKNOWN));
        assertThat(rig.meter("damaged")).isEqualTo(1);
        rig.call(Segment.of(6).write(2, 0, true, false), Segment.of(6).entries())
                .response();
    }

    @Test
    void aFullDiskEndsTheAppendsButWhatWasConfirmedIsSyncedAndLaterSealed() {
        rig.append(segment, 0, 2).response();
        disk.setFull(true);
        assertThat(rig.append(segment, 2, 4).failure().error()).isEqualTo(ErrorCode.DISK_FAILED);
        rig.call(new AwaitSync(Segment.LOG, 5, segment.position(2))).response();
        rig.decide(segment, segment.position(2));
        rig.runSeconds(3);
        rig.until("a measurement", () -> rig.backup.freeBytes() == 0);

        disk.setFull(false);

        assertThat(rig.append(segment, 2, 4).failure().error()).isEqualTo(ErrorCode.DISK_FAILED);
        rig.seal(segment, 2);
        assertThat(rig.values(segment.readLane(0, 2))).containsExactly("a");
    }

    @Test
    void aFenceThatCannotBeSyncedIsNotConfirmedButHolds() {
        disk.failNextSync();

        assertThat(rig.call(segment.fence(2)).failure().error()).isEqualTo(ErrorCode.DISK_FAILED);
        assertThat(rig.append(segment, 0, 1).failure().error()).isEqualTo(ErrorCode.FENCED);
        assertThat(rig.fencedLength(segment)).isZero();
    }

    @Test
    void aWaitingWriteThatASealCutsOffIsNotConfirmed() {
        rig.append(segment, 0, 2).response();
        rig.syncer.pause();
        Outcome<Done> late = rig.send(segment.write(1, 2, true, false), segment.entries(2, 4));

        rig.decide(segment, segment.position(2));
        rig.runSeconds(2);
        rig.syncer.resume();

        assertThat(late.in(rig.simulator).failure().error()).isEqualTo(ErrorCode.REPLICA_CLOSED);
    }

    @Test
    void anIdleBackupStopsPollingAndWakesForANewReplica() {
        rig.seal(rig.store(segment), 4);
        rig.runSeconds(3);
        long events = rig.simulator.events();

        rig.runSeconds(50);

        assertThat(rig.simulator.events()).isEqualTo(events);
        int polls = rig.coordinator.polls.get();
        rig.store(Segment.of(6));
        rig.runSeconds(10);
        assertThat(rig.coordinator.polls.get() - polls)
                .as("polls after 1, 3 and 7 s")
                .isEqualTo(3);
    }
}
