package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.ReadEntries;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.ReadRanges;
import io.braid.internal.protocol.message.Replicate;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.sim.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ReadTest {
    private final SimRig rig = new SimRig();

    @Test
    void readsMatchAPlainWalkOfTheEntriesWhenOpenScannedAndSealed() {
        for (int seed = 1; seed <= 30; seed++) {
            Random random = new Random(seed);
            Segment segment = new Segment(Segment.LOG, seed);
            int lanes = 1 + random.nextInt(20);
            for (int n = random.nextInt(200); n > 0; n--) {
                segment.chunk(random.nextInt(lanes), "x".repeat(random.nextInt(200)), "y");
                if (random.nextInt(10) == 0) {
                    segment.checkpoint(random.nextInt(100));
                }
            }
            rig.store(segment);
            for (Runnable change :
                    List.<Runnable>of(() -> {}, rig::restart, () -> rig.seal(segment, segment.count()), rig::restart)) {
                change.run();
                for (int i = 0; i < 20; i++) {
                    checkReadLane(segment, random, lanes);
                    checkReadEntries(segment, random);
                }
            }
        }
        assertThat(rig.meter("damaged")).isZero();
    }

    @Test
    void adjacentChunksTakeOneRead() {
        Segment segment = rig.store(
                Segment.of(5, "a", "b", "c").chunk(2, "other").chunk(1, "d").chunk(1, "e"));

        assertThat(rig.values(segment.readLane())).containsExactly("a", "b", "c", "d", "e");
        assertThat(rig.simDisk.reads()).isEqualTo(2);
    }

    @Test
    void rangesComeInTheOrderAskedAndAdjacentOnesTakeOneRead() {
        Segment segment = rig.store(Segment.of(5, "a", "b", "c", "d", "e"));

        ByteBuf read = rig.call(ranges(segment, 4, 6, 1, 2, 2, 3)).payload();

        assertThat(TestChunks.values(read)).containsExactly("d", "e", "a", "b");
        assertThat(rig.simDisk.reads()).isEqualTo(2);
    }

    @Test
    void rangesFailAsAWholeWhenOneIsMissingOrDamaged() {
        Segment segment = rig.store(Segment.of(5, "a", "b", "c")).chunk(1, "unsent");
        assertThat(rig.call(ranges(segment, 1, 2, 4, 5)).failure().error()).isEqualTo(ErrorCode.DAMAGED);
        assertThat(rig.backup.damagedSegments()).isEmpty();

        rig.simDisk.flipBit(segment.file(false), FileHeader.BYTES + segment.position(4) - 1L, 0);

        assertThat(rig.call(ranges(segment, 1, 2, 2, 4)).failure().message())
                .contains("position " + segment.position(3));
        assertThat(rig.backup.damagedSegments()).containsExactly(5);
    }

    @Test
    void impossibleRangesAreRefused() {
        rig.store(Segment.of(5, "a"));
        int[][] pairs = {{-1, 32}, {0, 0}, {0, -32}, {Integer.MAX_VALUE, 32}};
        for (int[] pair : pairs) {
            ReadRanges request = new ReadRanges(Segment.LOG, 5, new int[] {pair[0]}, new int[] {pair[1]});
            assertThat(rig.call(request).failure().error()).isEqualTo(ErrorCode.INVALID_REQUEST);
        }
        ReadRanges uneven = new ReadRanges(Segment.LOG, 5, new int[2], new int[] {32});
        ReadRanges large = new ReadRanges(Segment.LOG, 5, new int[2], new int[] {32, Limits.MAX_READ_BYTES});

        assertThat(rig.call(uneven).failure().error()).isEqualTo(ErrorCode.INVALID_REQUEST);
        assertThat(rig.call(large).failure().error()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
    }

    @Test
    void whatAWriterWaitsForGoesBeforeQueuedReads() {
        List<Loop> loop = List.of(rig.newLoop());
        Readers readers = new Readers(new BackupThreads(loop, loop.get(0), loop, loop.get(0)));
        List<String> order = new ArrayList<>();

        readers.execute(0, reader -> order.add("read"));
        readers.executeFirst(reader -> order.add("load"));
        rig.runSeconds(1);

        assertThat(order).containsExactly("load", "read");
    }

    @Test
    void aScanPassesEntriesLargerThanItsBlock() {
        Segment segment = rig.store(
                Segment.of(5).checkpoint(900_000).checkpoint(3_000_000).chunk(1, "last"));

        rig.restart();

        assertThat(rig.values(segment.readLane())).containsExactly("last");
    }

    @Test
    void aMissingReplicaIsDamagedUnlessNothingOfItCounts() {
        Segment segment = Segment.of(5, "a");

        assertThat(rig.call(segment.readLane()).failure().error()).isEqualTo(ErrorCode.DAMAGED);
        assertThat(rig.call(segment.readEntries(0)).failure().error()).isEqualTo(ErrorCode.DAMAGED);
        assertThat(rig.values(segment.readLane(0, 0))).isEmpty();
    }

    @Test
    void handlesStayWithinTheirBudget() {
        List<Segment> segments = LongStream.rangeClosed(1, 2 * Catalog.CACHED_HANDLES)
                .mapToObj(id -> rig.store(Segment.of(id, "v" + id)))
                .toList();
        segments.forEach(segment -> rig.decide(segment, segment.length()));
        rig.runSeconds(3);

        for (Segment segment : segments) {
            assertThat(rig.values(segment.readLane())).containsExactly("v" + segment.id);
            assertThat(rig.simDisk.openHandles()).isLessThanOrEqualTo(Catalog.CACHED_HANDLES);
        }
    }

    @Test
    void aLeasedHandleOutlivesEvictionAndDeletion() throws IOException {
        Cache<ReplicaFile> handles = new Cache<>(1, ReplicaFile::closeIfIdle);
        ReplicaFile first = new ReplicaFile(rig.disk, handles, "first");
        first.create().close();

        try (ReplicaFile.Lease lease = first.lease()) {
            new ReplicaFile(rig.disk, handles, "second").create().close();
            first.delete();
            assertThat(lease.file().size()).isZero();
        }

        assertThat(rig.simDisk.openHandles()).isEqualTo(1);
    }

    @Test
    void workPastTheBudgetIsRefusedUntilTheQueueDrains() {
        Segment segment = rig.store(Segment.of(5, "a"));
        ReadLane large = new ReadLane(Segment.LOG, 5, Integer.MAX_VALUE, 1, 0, 0, 0, Limits.MAX_READ_BYTES);
        ByteBuf bulk =
                new Segment(Segment.LOG, 6).checkpoint(Limits.MAX_READ_BYTES).entries(1, 2);
        Replicate misplaced = new Replicate(Segment.LOG, 1, 6, 1, false, false);

        List<Outcome<?>> outcomes = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            outcomes.add(rig.send(large, Unpooled.EMPTY_BUFFER));
            outcomes.add(rig.send(misplaced, bulk.retainedSlice()));
        }
        rig.runSeconds(1);

        assertThat(outcomes)
                .filteredOn(outcome -> outcome.failure().is(ErrorCode.UNAVAILABLE))
                .hasSize(10);
        assertThat(bulk.refCnt()).isEqualTo(1);
        assertThat(rig.meter("queued.bytes")).isZero();
        assertThat(rig.values(segment.readLane())).containsExactly("a");
    }

    /** Each pair of {@code bounds} is a first entry and the one after the last. */
    private static ReadRanges ranges(Segment segment, int... bounds) {
        int[] positions = new int[bounds.length / 2];
        int[] lengths = new int[positions.length];
        Arrays.setAll(positions, i -> segment.position(bounds[2 * i]));
        Arrays.setAll(lengths, i -> segment.position(bounds[2 * i + 1]) - positions[i]);
        return new ReadRanges(segment.logId, segment.id, positions, lengths);
    }

    private void checkReadLane(Segment segment, Random random, int lanes) {
        int entries = 1 + random.nextInt(segment.count());
        int span = 1 + 2 * segment.count() / lanes;
        ReadLane request = new ReadLane(
                Segment.LOG,
                segment.id,
                segment.position(entries),
                random.nextInt(lanes + 1),
                random.nextInt(span),
                random.nextInt(5 * span),
                random.nextInt(1 + span / 3),
                random.nextInt(2000));
        ByteBuf expected = Unpooled.buffer();
        int skipped = 0;
        for (int entry = 0; entry < entries; entry++) {
            ByteBuf chunk = segment.entries(entry, entry + 1);
            if (Entry.type(chunk, 0) != Entry.CHUNK || Chunk.laneId(chunk, 0) != request.laneId()) {
                continue;
            }
            if (Chunk.nextOffset(chunk, 0) <= request.offset()
                    || Chunk.highestTimestamp(chunk, 0) < request.timestamp()
                    || Chunk.group(chunk, 0) < request.group()) {
                skipped++;
            } else if (expected.isReadable() && expected.readableBytes() + chunk.readableBytes() > request.maxBytes()) {
                break;
            } else {
                expected.writeBytes(chunk);
            }
        }

        Outcome<ReadLane.Result> outcome = rig.call(request);

        assertThat(outcome.payload()).as("%s", request).isEqualTo(expected);
        assertThat(outcome.response().skipped()).as("%s", request).isEqualTo(skipped);
    }

    private void checkReadEntries(Segment segment, Random random) {
        int from = random.nextInt(segment.count());
        int position = segment.position(from);
        int limit = position + random.nextInt(2000);
        int maxBytes = random.nextInt(2000);
        int to = from + 1;
        while (to < segment.count() && segment.position(to + 1) <= Math.min(limit, position + maxBytes)) {
            to++;
        }

        Outcome<Done> outcome = rig.call(new ReadEntries(Segment.LOG, segment.id, position, limit, maxBytes));

        if (segment.position(to) > limit) {
            assertThat(outcome.failure().error()).isEqualTo(ErrorCode.DAMAGED);
        } else {
            assertThat(outcome.payload()).isEqualTo(segment.entries(from, to));
        }
    }
}
