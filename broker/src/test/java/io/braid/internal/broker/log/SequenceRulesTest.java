package io.braid.internal.broker.log;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.broker.lane.Budget;
import io.braid.internal.broker.lane.CheckpointSlice;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.broker.lane.SegmentMemory;
import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.LaneHandover;
import io.braid.internal.protocol.message.ListLanes;
import io.braid.internal.protocol.runtime.Slabs;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rules for Kafka's producers that take an hour, or two billion records, to meet. */
class SequenceRulesTest {
    private static final long LANE = 1;

    private final Lanes lanes = newLanes(List.of());

    @Test
    void anUnknownProducerMayStartAnywhereOnlyOnceTheLaneHasForgottenOne() {
        assertThat(send(lanes, 1, 0)).isEqualTo(0L);
        assertThat(send(lanes, 2, 7)).isEqualTo(ErrorCode.OUT_OF_ORDER);
        lanes.save(lanes.get(LANE), 0, new CheckpointSlice());
        assertThat(send(lanes, 2, 7)).isEqualTo(ErrorCode.OUT_OF_ORDER);

        CheckpointSlice expired = new CheckpointSlice();
        lanes.save(lanes.get(LANE), Long.MAX_VALUE, expired);
        Lanes recovered = newLanes(List.of());
        recovered.load(expired);
        Lanes moved = newLanes(List.of(lanes.handOver(lanes.get(LANE))));

        assertThat(List.of(lanes, recovered, moved))
                .allSatisfy(each -> assertThat(send(each, 1, 2)).isInstanceOf(Long.class));
    }

    @Test
    void sequencesWrapAndARetryFromEitherSideGetsItsOffset() {
        send(lanes, 1, 0);
        lanes.save(lanes.get(LANE), Long.MAX_VALUE, new CheckpointSlice());
        List<Integer> sequences = List.of(Integer.MAX_VALUE - 2, Integer.MAX_VALUE, 1);

        for (int round = 0; round < 2; round++) {
            assertThat(sequences).map(sequence -> send(lanes, 1, sequence)).containsExactly(2L, 4L, 6L);
        }
        assertThat(send(lanes, 1, 0)).isEqualTo(ErrorCode.OUT_OF_ORDER);
    }

    /** Sends two records, and returns their offset or the error. */
    private static Object send(Lanes to, long producerId, int sequence) {
        Lane lane = to.get(LANE);
        ByteBuf chunk = TestChunks.chunk(LANE, producerId, sequence, Chunk.FROM_KAFKA, 5, "a", "b");
        Failure fault = SequenceRules.fault(lane, lane.producer(producerId), chunk, 0);
        if (fault != null) {
            return fault.error();
        }
        long original = SequenceRules.originalOffset(lane.producer(producerId), chunk, 0);
        if (original >= 0) {
            return original;
        }
        to.append(lane, chunk, 0, 5, 1, 9);
        return lane.nextOffset() - 2;
    }

    private static Lanes newLanes(List<LaneHandover> arrivals) {
        SegmentMemory memory =
                new SegmentMemory(Slabs.of(UnpooledByteBufAllocator.DEFAULT), new Budget(1 << 20), 8 << 10);
        Lanes lanes = new Lanes(memory, new Budget(1000), new Budget(1000), 20_000);
        ListLanes.Listed listed =
                new ListLanes.Listed(new ListLanes.Terms(1000, 0, 0, false, false, false, 0), new long[] {LANE});
        lanes.follow(new ListLanes.Result(1, false, new long[0], List.of(listed), List.of(), arrivals, false));
        return lanes;
    }
}
