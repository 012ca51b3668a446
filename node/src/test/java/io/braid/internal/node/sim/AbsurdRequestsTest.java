package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.CommitOffsets;
import io.braid.internal.protocol.message.ConsumerGroupRequest;
import io.braid.internal.protocol.message.CreateConsumerGroupHome;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.Durability;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.OffsetRange;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.sim.Outcome;
import io.netty.buffer.Unpooled;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Requests that no client of ours sends, each of which once did harm. */
class AbsurdRequestsTest {
    private final SimCluster cluster = SimCluster.start(layout -> layout.brokers = 1);
    private final List<SimLane> lanes = cluster.createLanes("s", SimCluster.spec(2, 1, Durability.REPLICATED));
    private final SimLane lane = lanes.get(0);

    @Test
    void aSectionThatCountsMoreChunksThanItsBytesCanHoldIsRefusedAsAWhole() {
        Produce produce = new Produce(List.of(new Produce.Section(lane.logId(), Limits.MAX_CHUNKS_PER_REQUEST, 1)));

        Outcome<Produce.Result> outcome =
                Outcome.of(cluster.endpoint(0), produce, Unpooled.buffer().writeByte(0));

        assertThat(outcome.in(cluster.simulator).failure().error()).isEqualTo(ErrorCode.INVALID_REQUEST);
    }

    @Test
    void aCommitThatWouldNotFitAnEntryIsRefused() {
        String metadata = "x".repeat(OffsetRange.MAX_METADATA_LENGTH);
        List<OffsetRange> ranges = Collections.nCopies(
                Entry.MAX_BYTES / metadata.length(), new OffsetRange("s", lane.laneId(), 0, 1, 0, metadata));

        Outcome<Done> outcome = Outcome.of(cluster.endpoint(0), commit(ranges)).in(cluster.simulator);

        assertThat(outcome.failure().error()).isEqualTo(ErrorCode.INVALID_REQUEST);
        assertThat(cluster.insist(0, commit(ranges.subList(0, 1))).succeeded()).isTrue();
    }

    @Test
    void cursorsThatPeeksHaveReplacedAreNotKept() {
        lane.fetch(1, 0, new long[] {0}, 0).in(cluster.simulator);
        long[] laneIds = LongStream.generate(lanes.get(1)::laneId).limit(100).toArray();
        long[] offsets = new long[laneIds.length];
        offsets[offsets.length - 1] = Fetch.REMOVE;

        Outcome<Fetch.Result> peek = Outcome.of(
                cluster.endpoint(0),
                new Fetch(lane.logId(), 1, 1, laneIds, offsets, 1000, 5000, false, Fetch.Manner.PEEK, 0));
        cluster.simulator.runFor(Duration.ofSeconds(1));

        assertThat(peek.isDone()).as("a peek that found something waiting").isFalse();
    }

    private CommitOffsets commit(List<OffsetRange> ranges) {
        return new CommitOffsets(
                homeLogId(),
                "g",
                CommitOffsets.Kind.SET,
                CommitOffsets.Committer.NOBODY,
                CommitOffsets.NO_TRANSACTION,
                ranges);
    }

    private int homeLogId() {
        cluster.insist(0, new CreateConsumerGroupHome()).response();
        return cluster.awaitOwner(ConsumerGroupRequest.HOME_STREAM).logId();
    }
}
