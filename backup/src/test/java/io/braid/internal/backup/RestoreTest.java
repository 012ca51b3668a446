package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Request;
import io.braid.internal.protocol.message.RestoreReplica;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.rpc.Reply;
import io.braid.internal.protocol.sim.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RestoreTest {
    private final SimRig rig = new SimRig();
    private final Segment segment = Segment.of(5, "a", "b", "c");
    private final String file = segment.file(true);

    @Test
    void eachEntryComesFromWhicheverCopyHasItIntact() throws IOException {
        SimRig first = source();
        SimRig second = source();
        ByteBuf intact = first.contents(file);
        rig.sealed(segment);
        damage(rig, 0, 1, 2);
        damage(first, 1, 3);
        damage(second, 0, 2, 3);

        assertRestores();

        rig.losePower();
        assertThat(rig.contents(file)).isEqualTo(intact);
    }

    @Test
    void whereNobodyHasAnEntryItSaysHowFarItGotAndGivesNothingUp() throws IOException {
        damage(source(), 2);
        rig.sealed(segment);
        damage(rig, 1, 2);
        ByteBuf before = rig.contents(file);

        assertThat(rig.restore(segment).response().intactBytes()).isEqualTo(segment.position(2));
        assertThat(rig.contents(file)).isEqualTo(before);
        assertThat(rig.files()).containsExactly(file);
        assertThat(rig.backup.damagedSegments()).containsExactly(segment.id);

        assertThat(rig.restore(segment, 2).response().intactBytes()).isEqualTo(segment.position(2));
        assertThat(rig.fencedLength(segment)).isEqualTo(segment.position(2));
        assertThat(rig.backup.damagedSegments()).isEmpty();
    }

    @Test
    void aCopyThatCannotBeReadIsNotAtOnceTakenForOneThatLacksTheEntry() {
        source().simDisk.makeUnreadable(file);
        assertThat(rig.restore(segment).failure().error()).isEqualTo(ErrorCode.DISK_FAILED);

        rig.sources.clear();
        rig.sealed(segment);
        rig.simDisk.makeUnreadable(file);
        assertThat(rig.restore(segment).failure().error()).isEqualTo(ErrorCode.DISK_FAILED);

        source();
        assertRestores();
    }

    @Test
    void aBadSectorThatLastsCountsAsACutAtItsEntryUnlessACopyWasNotAsked() {
        source().simDisk.makeUnreadableFrom(file, FileHeader.BYTES + segment.position(3) - 1);
        for (int attempt = 0; attempt < 4; attempt++) {
            assertThat(rig.restore(segment).failure().error()).isEqualTo(ErrorCode.DISK_FAILED);
        }
        rig.runSeconds(30);

        assertThat(rig.restore(segment).response().intactBytes()).isEqualTo(segment.position(2));

        rig.sources.put(0, new Endpoint() {
            @Override
            public <R> void call(Request<R> request, ByteBuf payload, Reply<R> reply) {
                reply.fail(ErrorCode.UNREACHABLE.because("It is down."));
            }
        });
        assertThat(rig.restore(segment).failure().error()).isEqualTo(ErrorCode.UNAVAILABLE);
    }

    @Test
    void anIntactOwnCopyIsCutAtTheSealedLengthAndSyncedWithoutASource() {
        rig.store(segment);

        assertThat(rig.restore(segment, 3).response().intactBytes()).isEqualTo(segment.position(3));

        assertThat(rig.meter("repaired.bytes")).isZero();
        rig.losePower();
        assertThat(rig.files()).containsExactly(file);
        assertThat(rig.fencedLength(segment)).isEqualTo(segment.position(3));
    }

    @Test
    void aStaleShortCopyIsFilled() {
        source();
        rig.append(segment, 0, 2).response();
        rig.restart();

        assertRestores();
        assertThat(rig.append(segment, 2, 3).failure().error()).isEqualTo(ErrorCode.REPLICA_CLOSED);
    }

    @Test
    void nothingOfAnotherSegmentsFileIsMixedIn() throws IOException {
        damage(source(), 2);
        rig.simDisk.rename(rig.sealed(Segment.of(4, "x", "y", "z")).file(true), file);
        rig.restart();

        assertThat(rig.restore(segment).response().intactBytes()).isEqualTo(segment.position(2));
    }

    @Test
    void aCopyCountsOnlyOnceASyncThatNeverFailedHasCoveredIt() {
        rig.store(segment);
        for (String synced : List.of("the own copy", "a draft")) {
            rig.simDisk.failNextSync();
            assertThat(rig.restore(segment).failure().error()).as(synced).isEqualTo(ErrorCode.DISK_FAILED);
            assertThat(rig.files()).containsExactly(segment.file(false));
        }

        assertRestores();
        rig.losePower();
        assertThat(rig.call(segment.readEntries(0)).payload()).isEqualTo(segment.entries());
    }

    @Test
    void aCrashAtAnyStepKeepsWhatOnlyThisCopyHadAndTheRestoreCanBeRepeated() {
        for (boolean sealed : List.of(false, true)) {
            SimRig peer = new SimRig();
            peer.sealed(segment);
            damage(peer, 3);
            SimRig original = new SimRig();
            original.source(peer);
            original.call(segment.write(1, 0, true, false), segment.entries()).response();
            if (sealed) {
                original.seal(segment, segment.count());
            }
            original.simDisk.flipBit(segment.file(sealed), FileHeader.BYTES + segment.position(1), 0);
            List<SimDisk> steps = CrashTest.crashPoints(original.simDisk);
            original.restore(segment).response();
            assertThat(steps).hasSizeGreaterThan(6);

            CrashTest.afterEveryCrash(steps, crashed -> {
                crashed.source(peer);
                assertThat(crashed.restore(segment).response().intactBytes()).isEqualTo(segment.length());
                crashed.losePower();
                assertThat(crashed.values(segment.readLane())).containsExactly("a", "b", "c");
                assertThat(crashed.files()).containsExactly(file);
            });
        }
    }

    @Test
    void restoresShareOneRateAndRepeatedRequestsShareOneRestore() {
        SimRig peer = rig.source(new SimRig());
        List<Segment> large = LongStream.of(6, 7, 8)
                .mapToObj(id -> peer.sealed(
                        Segment.of(id, Collections.nCopies(40, "v".repeat(1000)).toArray(String[]::new))))
                .toList();
        int bytes = large.stream().mapToInt(Segment::length).sum();
        rig.repairBytesPerSecond = bytes / 10;
        rig.restart();
        List<Outcome<RestoreReplica.Result>> outcomes = Stream.concat(large.stream(), large.stream())
                .map(it -> rig.send(rig.restoreRequest(it, it.count()), Unpooled.EMPTY_BUFFER))
                .toList();

        rig.runSeconds(5);
        assertThat(rig.meter("repaired.bytes")).isBetween(0.4 * bytes, 0.6 * bytes);
        rig.runSeconds(6);
        assertThat(outcomes).allMatch(Outcome::succeeded);
        assertThat(rig.meter("repaired.bytes")).isEqualTo(bytes);
    }

    @Test
    void aVerdictFromBeforeARestoreDoesNotDeleteTheNewCopy() {
        source();
        List<Runnable> held = new ArrayList<>();
        rig.coordinator.delivery = held::add;
        rig.append(segment, 0, 2).response();
        rig.decide(segment, 0);
        rig.until("a question", () -> !held.isEmpty());

        assertRestores();
        rig.core.execute(held.get(0));
        rig.runSeconds(1);

        assertThat(rig.files()).containsExactly(file);
    }

    private SimRig source() {
        SimRig peer = rig.source(new SimRig());
        peer.sealed(segment);
        return peer;
    }

    private void damage(SimRig holder, int... entries) {
        for (int entry : entries) {
            holder.simDisk.flipBit(file, FileHeader.BYTES + segment.position(entry + 1) - 1, 0);
        }
    }

    private void assertRestores() {
        assertThat(rig.restore(segment).response().intactBytes()).isEqualTo(segment.length());
        assertThat(rig.values(segment.readLane())).containsExactly("a", "b", "c");
        assertThat(rig.files()).containsExactly(file);
        assertThat(rig.backup.damagedSegments()).isEmpty();
    }
}
