package io.braid.internal.broker.read;

import io.braid.internal.broker.core.FairBudget;
import io.braid.internal.broker.lane.Lanes;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.rpc.Reply;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;

/**
 * Reads from the replicas for those cursors of a session that are behind what memory holds. It keeps a few reads ahead
 * of the consumer, within the session's share and the core's budget, and never touches the segments of the tail.
 */
final class ReadAhead {
    private static final int MAX_READ_BYTES = 1 << 20;
    private static final int MAX_READS_PER_SESSION = 8;
    private static final int LONG_QUEUE = 64;

    private final History history;
    private final Lanes lanes;
    private final FairBudget budget;
    private final Runnable retry;
    private final int readBytes;
    private final ArrayDeque<Cursor> waiting = new ArrayDeque<>();
    private long heldBytes;
    private boolean closed;

    /** A turn at the budget is passed up while the session {@code seemsAbandoned}. */
    ReadAhead(History history, Lanes lanes, BooleanSupplier seemsAbandoned) {
        this.retry = () -> {
            if (!seemsAbandoned.getAsBoolean()) {
                startReads();
            }
        };
        this.lanes = lanes;
        this.history = history;
        this.budget = history.tenure().core().readAhead();
        this.readBytes = (int) Math.min(MAX_READ_BYTES, budget.budget().limit() / (2 * MAX_READS_PER_SESSION));
    }

    /** Runs the cursor once it has chunks read ahead, a failure, or another read to ask for. */
    void fill(Cursor cursor) {
        waiting.add(cursor);
        startReads();
    }

    /** Frees what the cursor has read ahead, whether it was sent or not. */
    void release(Cursor cursor) {
        hold(-cursor.readAhead.writerIndex());
        cursor.readAhead.release();
        cursor.readAhead = Unpooled.EMPTY_BUFFER;
    }

    void startReads() {
        long shareBytes = (long) MAX_READS_PER_SESSION * readBytes;
        while (!closed && !waiting.isEmpty() && heldBytes + readBytes <= shareBytes && budget.admits(retry)) {
            Cursor cursor = waiting.remove();
            if (cursor.ending() != null) {
                cursor.run();
            } else if (!cursor.closed) {
                read(cursor);
            }
        }
    }

    /** Whether over half of the core's budget is taken. */
    boolean isScarce() {
        return !budget.budget().hasRoom(budget.budget().limit() / 2);
    }

    /** Gives up its place if many wait for the budget, and says so. {@link #startReads} takes a new one. */
    boolean leaveLongQueue() {
        if (waiting.isEmpty() || budget.waitingCallers() <= LONG_QUEUE) {
            return false;
        }
        budget.forget(retry);
        return true;
    }

    /** Gives the whole share back, that of reads under way too: when a tenure ends, they never return. */
    void close() {
        hold(-heldBytes);
        closed = true;
        budget.forget(retry);
    }

    private void read(Cursor cursor) {
        // A read returns its first chunk whole, whatever its size.
        int reserved = Math.max(readBytes, cursor.lane.largestChunkBytes());
        hold(reserved);
        long end = cursor.lane.durableOffset();
        Reply<LaneSearch.Found> reply = Reply.withPayload(
                (found, chunks) -> {
                    long next = chunks.isReadable() ? Chunk.baseOffset(chunks, chunks.readerIndex()) : end;
                    if (next <= cursor.offset) {
                        int bytes = bytesBeforeGap(chunks);
                        cursor.nextPlace =
                                bytes < chunks.readableBytes() ? LaneSearch.UNKNOWN_PLACE : found.nextPlace();
                        onRead(cursor, reserved, chunks.slice(chunks.readerIndex(), bytes));
                        return;
                    }
                    chunks.release();
                    // Only a search that assumed nothing proves a gap. Otherwise the cursor comes back for one.
                    if (cursor.nextPlace == LaneSearch.UNKNOWN_PLACE) {
                        cursor.failAtGap(next, lanes.hasLosses());
                    }
                    cursor.nextPlace = LaneSearch.UNKNOWN_PLACE;
                    onRead(cursor, reserved, Unpooled.EMPTY_BUFFER);
                },
                failure -> {
                    cursor.failure = failure.error()
                            .because("Cannot read the records from offset " + cursor.offset + ". " + failure.message());
                    onRead(cursor, reserved, Unpooled.EMPTY_BUFFER);
                });
        new LaneSearch(history, cursor.lane, Target.atOffset(cursor.offset), readBytes, reply).run(cursor.nextPlace);
    }

    /** The cleaner may have merged the links on both sides of a loss, of which the reader must still hear. */
    private static int bytesBeforeGap(ByteBuf chunks) {
        int chunk = chunks.readerIndex();
        long expected = chunks.isReadable() ? Chunk.baseOffset(chunks, chunk) : 0;
        while (chunk < chunks.writerIndex() && Chunk.baseOffset(chunks, chunk) <= expected) {
            expected = Chunk.nextOffset(chunks, chunk);
            chunk += Entry.length(chunks, chunk);
        }
        return chunk - chunks.readerIndex();
    }

    private void onRead(Cursor cursor, long reservedBytes, ByteBuf chunks) {
        hold(chunks.writerIndex() - reservedBytes);
        cursor.readAhead = chunks;
        if (cursor.closed) {
            release(cursor);
        }
        cursor.run();
        startReads();
    }

    private void hold(long bytes) {
        if (!closed) {
            heldBytes += bytes;
            budget.add(bytes);
        }
    }
}
