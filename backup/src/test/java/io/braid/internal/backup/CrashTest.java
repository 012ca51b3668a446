package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class CrashTest {
    @Test
    void aCrashAtAnyStepOfSealingLosesNothingAndTheSealIsFinished() {
        Segment segment = Segment.of(5, "a", "b", "past the seal");
        SimRig original = new SimRig();
        original.call(segment.write(1, 0, true, false), segment.entries()).response();
        List<SimDisk> steps = crashPoints(original.simDisk);
        original.seal(segment, 3);
        assertThat(steps).as("truncate, write, sync, rename").hasSize(4);

        afterEveryCrash(steps, rig -> {
            assertThat(rig.values(segment.readLane(0, 3))).containsExactly("a", "b");
            rig.seal(segment, 3);
            rig.losePower();
            assertThat(rig.values(segment.readLane(0, 3))).containsExactly("a", "b");
            assertThat(rig.meter("damaged")).isZero();
            assertThat(rig.files()).hasSize(1);
        });
    }

    @Test
    void aCrashWhileRaisingAFenceLeavesAtLeastTheOldOne() {
        Segment segment = Segment.of(5);
        SimRig original = new SimRig();
        original.call(segment.fence(2)).response();
        List<SimDisk> steps = crashPoints(original.simDisk);
        original.call(segment.fence(3)).response();

        afterEveryCrash(steps, rig -> {
            assertThat(rig.append(segment, 0, 1).failure().error()).isEqualTo(ErrorCode.FENCED);
            rig.call(segment.fence(3)).response();
            rig.losePower();
            assertThat(rig.settle(segment, 0, 1).failure().error()).isEqualTo(ErrorCode.FENCED);
        });
    }

    @Test
    void whatWasReportedSyncedSurvivesEveryLaterLossOfPower() {
        int losses = 0;
        for (int seed = 0; seed < 300; seed++) {
            SimRig rig = new SimRig(seed, new SimDisk());
            Random random = rig.simulator.random();
            Segment segment = Segment.of(5, "a", "b", "c", "d", "e", "f");
            int synced = 0;
            for (int entry = 0; entry < segment.count(); entry++) {
                boolean sync = random.nextInt(5) == 0;
                rig.call(segment.write(1, entry, sync, false), segment.entries(entry, entry + 1))
                        .response();
                synced = sync ? segment.position(entry + 1) : synced;
            }
            if (random.nextBoolean()) {
                rig.losePower();
            } else {
                rig.restart();
            }
            int fenced = rig.fencedLength(segment);
            assertThat(fenced).as("seed %d", seed).isGreaterThanOrEqualTo(synced);
            losses += fenced < segment.length() ? 1 : 0;

            rig.losePower();
            assertThat(rig.fencedLength(segment)).as("seed %d", seed).isEqualTo(fenced);
            rig.settle(segment, 0, segment.count()).response();
            rig.losePower();
            assertThat(rig.call(segment.readEntries(0)).payload()).isEqualTo(segment.entries());
        }
        assertThat(losses).isPositive();
    }

    @Test
    void requestsKeepTheirOrderBehindAScan() {
        SimRig rig = new SimRig();
        Segment found = rig.store(Segment.of(5, "a"));
        Segment next = Segment.of(6, "b");
        rig.restart();

        rig.send(found.fence(2), Unpooled.EMPTY_BUFFER);

        assertThat(rig.append(next, 0, 2).failure().error()).isEqualTo(ErrorCode.FENCED);
    }

    @Test
    void aShortReplicaIsLeftAsItIsUntilItIsFilled() throws IOException {
        SimRig rig = new SimRig();
        Segment segment = Segment.of(5, "a", "b");
        rig.append(segment, 0, 2).response();
        ByteBuf before = rig.contents(segment.file(false));

        rig.decide(segment, segment.length());
        rig.runSeconds(5);

        assertThat(rig.contents(segment.file(false))).isEqualTo(before);
        assertThat(rig.meter("damaged")).isEqualTo(1);
        rig.settle(segment, 2, 3).response();
        rig.until("the seal", () -> rig.meter("damaged") == 0);
        assertThat(rig.files()).containsExactly(segment.file(true));
    }

    @Test
    void aDroppedReplicaOfAnEarlierRunIsDeletedWithoutAScan() {
        SimRig rig = new SimRig();
        rig.decide(rig.store(Segment.of(5, "a")), 0);
        rig.close();
        rig.start();

        rig.runSeconds(2);

        assertThat(rig.files()).isEmpty();
        assertThat(List.of(rig.simDisk.reads(), rig.simDisk.openHandles())).containsExactly(3, 0);
    }

    static List<SimDisk> crashPoints(SimDisk disk) {
        List<SimDisk> steps = new ArrayList<>();
        disk.afterChange(() -> steps.add(disk.copy()));
        return steps;
    }

    /** Seed 0 kills only the process. */
    static void afterEveryCrash(List<SimDisk> steps, Consumer<SimRig> check) {
        for (SimDisk step : steps) {
            for (int seed = 0; seed < 50; seed++) {
                SimDisk disk = step.copy();
                if (seed > 0) {
                    disk.losePower(new Simulator(seed).random());
                }
                check.accept(new SimRig(seed, disk));
            }
        }
    }
}
