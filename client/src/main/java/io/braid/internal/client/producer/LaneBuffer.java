package io.braid.internal.client.producer;

import io.braid.client.ChunkListener;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The senders' end of a lane: the open chunk, and closed ones that the loop has not collected. Guarded by its lock. */
final class LaneBuffer {
    static final long NOT_STAGED = Long.MIN_VALUE;

    private final Lane lane;
    private final Accumulator accumulator;
    private final ChunkPool pool;
    private @Nullable PendingChunk open;
    private @Nullable PendingChunk firstClosed;
    private @Nullable PendingChunk lastClosed;
    /** The last chunk filled up, so the next starts at full size and is spared the growing. */
    private boolean busy;

    private boolean announced;
    private boolean retired;

    LaneBuffer(Lane lane, Accumulator accumulator) {
        this.lane = lane;
        this.accumulator = accumulator;
        this.pool = accumulator.pool();
    }

    /** @param stagedNanos when the record was staged, in which case it already has its share of the budget */
    synchronized Appended append(
            @Nullable ByteBuffer key,
            @Nullable ByteBuffer value,
            Extras extras,
            long timestamp,
            ChunkListener listener,
            long stagedNanos) {
        if (retired) {
            return Appended.AGAIN;
        }
        PendingChunk chunk = open;
        int bytes = PendingChunk.bytesWith(chunk, key, value, extras, timestamp);
        if (chunk == null || bytes > chunk.capacity()) {
            if (chunk != null && bytes > pool.fullBytes()) {
                closeFull();
                return Appended.AGAIN;
            }
            chunk = makeRoom(bytes, timestamp, stagedNanos);
            if (chunk == null) {
                return Appended.NO_ROOM;
            }
        }
        chunk.append(key, value, extras, timestamp, listener);
        if (bytes >= pool.fullBytes()) {
            closeFull();
        }
        return Appended.TAKEN;
    }

    /** Hands the closed chunks to the lane, on the loop. */
    synchronized void collect(boolean closeOpen) {
        if (closeOpen && open != null) {
            busy = false;
            close();
        }
        lane.receive(firstClosed, lastClosed, open);
        firstClosed = null;
        lastClosed = null;
        announced = false;
    }

    synchronized void retire() {
        retired = true;
    }

    private @Nullable PendingChunk makeRoom(int bytes, long timestamp, long stagedNanos) {
        boolean staged = stagedNanos != NOT_STAGED;
        PendingChunk chunk = pool.take(busy ? Math.max(bytes, pool.fullBytes()) : bytes, staged);
        if (chunk == null) {
            return null;
        }
        if (open == null) {
            chunk.begin(timestamp, staged ? stagedNanos : accumulator.loop().nanoTime());
            announce();
        } else {
            chunk.continueFrom(open);
            pool.give(open, true);
        }
        open = chunk;
        return chunk;
    }

    private void closeFull() {
        busy = true;
        close();
        announce();
    }

    private void close() {
        if (lastClosed == null) {
            firstClosed = open;
        } else {
            lastClosed.next = open;
        }
        lastClosed = open;
        open = null;
        lane.onChunkClosed();
    }

    private void announce() {
        if (!announced) {
            announced = true;
            accumulator.inbox().announce(lane);
        }
    }
}
