package io.braid.internal.broker.read;

import io.braid.internal.broker.core.Tenure;
import io.braid.internal.broker.lane.Lane;
import io.braid.internal.broker.log.Chain;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.message.ReadLane;
import io.braid.internal.protocol.message.VirtualSegment;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;

/**
 * Finds a lane's chunks in the replicas: the first that ends after an offset and reaches a timestamp, and those that
 * follow it in the same virtual segment.
 *
 * <p>Both rise along the chain, so this is a binary search, which steps forward over segments that have nothing of the
 * lane. A reader that knows where it left off walks on from there instead.
 */
final class LaneSearch {
    static final long ANY_TIME = Long.MIN_VALUE;
    static final long UNKNOWN_SEGMENT = 0;

    /** The virtual segment that the chunks came from. The payload is empty when there are no such chunks. */
    record Found(long segmentId) {}

    private final Tenure tenure;
    private final Chain chain;
    private final Lane lane;
    private final long offset;
    private final long timestamp;
    private final int maxBytes;
    private final Reply<Found> reply;
    private boolean walking;
    private int low;
    private int high;

    /**
     * The earliest segment seen that has such chunks. They are not kept, since a search may be dropped at any probe.
     */
    private int candidate = -1;

    LaneSearch(Tenure tenure, Chain chain, Lane lane, long offset, long timestamp, int maxBytes, Reply<Found> reply) {
        this.tenure = tenure;
        this.chain = chain;
        this.lane = lane;
        this.offset = offset;
        this.timestamp = timestamp;
        this.maxBytes = maxBytes;
        this.reply = reply;
    }

    /** {@code fromSegmentId} is one before which the chunks cannot lie, or {@link #UNKNOWN_SEGMENT}. */
    void run(long fromSegmentId) {
        walking = fromSegmentId != UNKNOWN_SEGMENT || (offset == 0 && timestamp == ANY_TIME);
        low = chain.indexFrom(Math.max(fromSegmentId, lane.firstSegmentId()));
        high = chain.indexFrom(lane.lastSegmentId() + 1) - 1;
        narrow();
    }

    private void narrow() {
        if (low <= high) {
            int middle = walking ? low : (low + high) >>> 1;
            probe(middle, middle);
        } else if (candidate >= 0) {
            low = candidate;
            high = candidate;
            candidate = -1;
            probe(low, low);
        } else {
            reply.ok(new Found(UNKNOWN_SEGMENT));
        }
    }

    /** The segments from {@code middle} up to {@code index} have nothing of the lane. */
    private void probe(int middle, int index) {
        VirtualSegment segment = chain.get(index);
        ReadLane request = new ReadLane(
                tenure.logId(), segment.segmentId(), segment.length(), lane.id(), offset, timestamp, 0, maxBytes);
        chain.read(
                tenure,
                segment,
                request,
                Reply.withPayload((result, chunks) -> onProbed(middle, index, result.skipped(), chunks), reply::fail));
    }

    private void onProbed(int middle, int index, int skipped, ByteBuf chunks) {
        boolean found = chunks.isReadable();
        if (found && (middle == low || skipped > 0 || Chunk.baseOffset(chunks, chunks.readerIndex()) <= offset)) {
            reply.ok(new Found(chain.get(index).segmentId()), chunks);
            return;
        }
        chunks.release();
        if (found) {
            candidate = index;
            high = middle - 1;
        } else if (skipped > 0) {
            low = index + 1;
        } else if (index < high) {
            probe(middle, index + 1);
            return;
        } else {
            high = middle - 1;
        }
        narrow();
    }
}
