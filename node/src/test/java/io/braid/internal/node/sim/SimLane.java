package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.batch.TestChunks;
import io.braid.internal.protocol.message.DescribeLanes;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.message.FindOffsets;
import io.braid.internal.protocol.message.Produce;
import io.braid.internal.protocol.message.TrimLanes;
import io.braid.internal.protocol.sim.Outcome;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** One lane of a simulated cluster, written and read with bare requests to its broker. */
record SimLane(SimCluster cluster, long laneId, int logId, int brokerId) {
    static final long PRODUCER = 7;

    SimNode broker() {
        return cluster.nodes.get(brokerId);
    }

    /** A chunk of {@link #PRODUCER}, which has nothing else unacknowledged. */
    ByteBuf chunk(int sequence, String... values) {
        return TestChunks.chunk(laneId, PRODUCER, sequence, sequence, 1000, values);
    }

    /** Sends chunks for lanes of this lane's log in one request, without waiting. */
    Outcome<Produce.Result> send(ByteBuf... chunks) {
        ByteBuf payload = Unpooled.copiedBuffer(chunks);
        Produce produce = new Produce(List.of(new Produce.Section(logId, chunks.length, payload.readableBytes())));
        return Outcome.of(cluster.endpoint(brokerId), produce, payload);
    }

    /** Returns the chunk's offset. */
    long store(ByteBuf chunk) {
        Produce.Result result = send(chunk).in(cluster.simulator).response();
        assertThat(result.refusals()).isEmpty();
        return result.offsets()[0];
    }

    Failure refusalOf(ByteBuf chunk) {
        Produce.Result result = send(chunk).in(cluster.simulator).response();
        assertThat(result.offsets()).containsExactly(-1);
        return result.refusals().get(0).failure();
    }

    /** Stores {@code count} chunks of one record of about 500 bytes, from sequence 0, and returns the values. */
    List<String> fill(int count) {
        List<String> values =
                IntStream.range(0, count).mapToObj(i -> i + ".".repeat(500)).toList();
        for (int i = 0; i < count; i++) {
            store(TestChunks.chunk(laneId, PRODUCER, i, i, 1000 + 10L * i, values.get(i)));
        }
        return values;
    }

    /** Starts a session at {@code offset}, without waiting. */
    Outcome<Fetch.Result> fetch(long offset, int waitMillis) {
        return fetch(cluster.simulator.random().nextLong(), 0, new long[] {offset}, waitMillis);
    }

    /** {@code offsets} is empty, or has the one offset that this lane moves to. */
    Outcome<Fetch.Result> fetch(long sessionId, int sequence, long[] offsets, int waitMillis) {
        long[] laneIds = LongStream.of(offsets).map(offset -> laneId).toArray();
        return Outcome.of(
                cluster.endpoint(brokerId),
                new Fetch(logId, sessionId, sequence, laneIds, offsets, 1 << 20, waitMillis));
    }

    /** All chunks from the one that has {@code offset} on. */
    ByteBuf readChunks(long offset) {
        return readChunks(offset, List.of());
    }

    /** The values before the first gap, which there must be. */
    List<String> readUntilLoss() {
        return TestChunks.values(readChunks(0, List.of(ErrorCode.DATA_LOST)));
    }

    private ByteBuf readChunks(long offset, List<ErrorCode> endingErrors) {
        ByteBuf chunks = Unpooled.buffer();
        long sessionId = cluster.simulator.random().nextLong();
        for (int sequence = 0; ; sequence++) {
            Outcome<Fetch.Result> fetched = fetch(
                            sessionId, sequence, sequence == 0 ? new long[] {offset} : new long[0], 200)
                    .in(cluster.simulator);
            boolean empty = !fetched.payload().isReadable();
            chunks.writeBytes(fetched.payload());
            if (empty || !fetched.response().failures().isEmpty()) {
                assertThat(fetched.response().failures())
                        .extracting(failed -> failed.failure().error())
                        .isEqualTo(endingErrors);
                return chunks;
            }
        }
    }

    List<String> read(long offset) {
        return TestChunks.values(readChunks(offset));
    }

    DescribeLanes.Result describe() {
        return cluster.insist(brokerId, new DescribeLanes(logId, new long[] {laneId}))
                .response();
    }

    FindOffsets.Result trim(long offset) {
        return cluster.insist(brokerId, new TrimLanes(logId, new long[] {laneId}, new long[] {offset}))
                .response();
    }

    /** Why a read from {@code offset} brings nothing. */
    Fetch.LaneFailure failureAt(long offset) {
        return fetch(offset, 1000).in(cluster.simulator).response().failures().get(0);
    }

    Outcome<FindOffsets.Result> find(long timestamp) {
        return Outcome.of(cluster.endpoint(brokerId), new FindOffsets(logId, new long[] {laneId}, timestamp));
    }

    long offsetAt(long timestamp) {
        return find(timestamp).in(cluster.simulator).response().offsets()[0];
    }
}
