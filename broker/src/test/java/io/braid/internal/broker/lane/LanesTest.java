package io.braid.internal.broker.lane;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.entry.EntryChecksum;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.runtime.Slabs;
import io.braid.internal.protocol.sim.Simulator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class LanesTest {
    private static final int MEMORY_BYTES = 256 << 10;
    private static final int SEGMENT_BYTES = 8 << 10;

    private final Budget budget = new Budget(MEMORY_BYTES);
    private final Lanes lanes = newLanes(budget);

    @Test
    void aBusyLanesSegmentsGrowAndAnIdleLaneEndsUpWithNone() {
        append(1, 100).unpin();
        Segment first = lanes.get(1).oldestSegment();
        Segment last = null;
        int largestBytes = 0;
        for (int i = 0; i < 2000; i++) {
            last = append(2, 100);
            last.unpin();
            largestBytes = Math.max(largestBytes, last.capacityBytes());
        }
        assertThat(first.capacityBytes()).isLessThanOrEqualTo(512);
        assertThat(largestBytes).isBetween(SEGMENT_BYTES / 2, SEGMENT_BYTES);
        assertThat(last.isResident()).isTrue();
        assertThat(lanes.get(1).oldestSegment()).isNull();
    }

    @Test
    void unconfirmedChunksAreNeverEvictedAndAFullMemoryRefuses() {
        List<Segment> pinned = new ArrayList<>();
        for (Segment segment = append(1, 1000); segment != null; segment = append(1, 1000)) {
            pinned.add(segment);
        }
        assertThat(pinned).allMatch(Segment::isResident);
        assertThat(lanes.get(1).nextOffset()).isEqualTo(pinned.size());

        pinned.forEach(Segment::unpin);
        assertThat(append(1, 1000)).isNotNull();
    }

    @Test
    void memoryThatASocketStillHoldsIsNotReused() {
        Segment segment = append(1, 1000);
        ByteBuf sending = segment.buffer().retainedSlice(segment.start(), segment.end() - segment.start());
        segment.unpin();
        IntStream.range(0, 1000).forEach(i -> append(2, 1000).unpin());
        assertThat(TestChunks.values(sending)).containsExactly("x".repeat(1000));
    }

    @Test
    void whatIsInMemoryRunsWithoutAHoleToEachLanesEndAndStaysInBudget() {
        Random random = new Random(1);
        ArrayDeque<Segment> unconfirmed = new ArrayDeque<>();
        for (int i = 0; i < 3000; i++) {
            Segment segment = append(random.nextInt(20), random.nextInt(1 << random.nextInt(17)));
            if (segment != null) {
                unconfirmed.add(segment);
            }
            while (!unconfirmed.isEmpty() && random.nextInt(2) == 0) {
                unconfirmed.remove().unpin();
            }
            assertThat(budget.used()).isLessThanOrEqualTo(MEMORY_BYTES);
            assertThat(unconfirmed).allMatch(Segment::isResident);
            if (i % 50 == 0) {
                lanes.snapshot().forEach(LanesTest::assertNoHole);
            }
        }
    }

    @Test
    void aCheckpointSliceRestoresWhatReplayingEverythingWould() {
        Random random = new Random(1);
        IntStream.range(0, 500)
                .forEach(i -> append(random.nextInt(20), random.nextInt(3000)).unpin());
        CheckpointSlice saved = save(lanes);
        ByteBuf entry = saved.toEntry(UnpooledByteBufAllocator.DEFAULT, new EntryChecksum());
        assertThat(new EntryChecksum().fault(entry, 0, entry.writerIndex())).isNull();

        Lanes restored = newLanes(new Budget(MEMORY_BYTES));
        lanes.snapshot().forEach(lane -> add(restored, lane.id()));
        restored.load(CheckpointSlice.read(entry, 0));
        entry.release();
        assertThat(saved.lanes()).hasSize(20);
        assertThat(save(restored)).usingRecursiveComparison().isEqualTo(saved);
    }

    private static Lanes newLanes(Budget budget) {
        ByteBufAllocator allocator =
                new Simulator(1).newProcess("node").newLoop().allocator();
        return new Lanes(
                new SegmentMemory(Slabs.of(allocator), budget, SEGMENT_BYTES),
                new Budget(1000),
                new Budget(1000),
                20_000);
    }

    private static CheckpointSlice save(Lanes from) {
        CheckpointSlice slice = new CheckpointSlice();
        from.snapshot().stream().sorted(Comparator.comparingLong(Lane::id)).forEach(lane -> from.save(lane, 0, slice));
        return slice;
    }

    private static void assertNoHole(Lane lane) {
        List<Long> offsets = new ArrayList<>();
        for (Segment segment = lane.oldestSegment(); segment != null; segment = segment.next()) {
            ByteBuf buffer = segment.buffer();
            for (int chunk = segment.start(); chunk < segment.end(); chunk += Entry.length(buffer, chunk)) {
                assertThat(Chunk.laneId(buffer, chunk)).isEqualTo(lane.id());
                assertThat(Chunk.group(buffer, chunk)).isEqualTo(Chunk.group(buffer, segment.start()));
                offsets.add(Chunk.baseOffset(buffer, chunk));
            }
        }
        assertThat(offsets)
                .isEqualTo(LongStream.range(lane.nextOffset() - offsets.size(), lane.nextOffset())
                        .boxed()
                        .toList());
    }

    private static void add(Lanes to, long laneId) {
        ListLanes.Terms terms = new ListLanes.Terms(Limits.DEFAULT_MAX_RECORD_BYTES, 0, 0, false, false, false, 0);
        List<ListLanes.Listed> listed = List.of(new ListLanes.Listed(terms, new long[] {laneId}));
        to.follow(new ListLanes.Result(1, false, new long[0], listed, List.of(), List.of(), false));
    }

    private Segment append(long laneId, int valueBytes) {
        add(lanes, laneId);
        Lane lane = lanes.get(laneId);
        int sequence = (int) lane.nextOffset();
        return lanes.append(
                lane, TestChunks.chunk(laneId, 1, sequence, sequence, 5, "x".repeat(valueBytes)), 0, 5, 1, 9);
    }
}
