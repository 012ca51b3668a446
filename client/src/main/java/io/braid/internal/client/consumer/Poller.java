package io.braid.internal.client.consumer;

import static java.util.Objects.requireNonNull;

import io.braid.client.BraidException;
import io.braid.client.BraidException.Reason;
import io.braid.client.DataLostException;
import io.braid.client.RecordHandler;
import io.braid.internal.client.cluster.Errors;
import io.braid.internal.protocol.batch.RecordReader;
import io.braid.internal.protocol.entry.Chunk;
import io.braid.internal.protocol.entry.Entry;
import io.braid.internal.protocol.message.Fetch;
import io.braid.internal.protocol.runtime.Loop;
import io.braid.internal.protocol.wire.MalformedException;
import io.netty.buffer.ByteBuf;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * Reads deliveries record by record, and can stop anywhere. Owned by the polling thread.
 *
 * <p>Seeks and pauses are numbered moves. The loop marks each delivery with the last move that it knows, so whatever
 * was on its way during a move is recognised and skipped.
 */
final class Poller {
    private final Loop loop;
    private final Cursors cursors;
    private final Fetcher fetcher;
    private final DeliveryQueue deliveries;
    /** Whether a poll stops waiting when a lane ends. */
    private final boolean returnsAtEnds;

    private final RecordReader reader = new RecordReader();
    private final ChunkView view = new ChunkView(reader);
    private final AtomicBoolean polling = new AtomicBoolean();
    private volatile boolean cutShort;
    private long moves;
    private @Nullable Delivery delivery;
    private int nextChunk;
    private int chunksOpened;
    /** The lane of the chunk that is being read. */
    private @Nullable Cursor cursor;

    private long chunkEndOffset;
    /** Waits to be thrown by a poll that has no records to return. */
    private @Nullable Delivery failure;

    Poller(Loop loop, Cursors cursors, Fetcher fetcher, boolean returnsAtEnds) {
        this.returnsAtEnds = returnsAtEnds;
        this.loop = loop;
        this.cursors = cursors;
        this.fetcher = fetcher;
        this.deliveries = fetcher.deliveries();
    }

    /** Drops what has been fetched of these lanes, and fetches those that are not paused from their positions. */
    void restart(List<Cursor> lanes) {
        move(lanes, each -> each.paused ? Fetch.REMOVE : each.position);
    }

    /** Drops what has been fetched of these lanes, and fetches no more. */
    void stop(List<Cursor> lanes) {
        move(lanes, each -> Fetch.REMOVE);
    }

    int poll(long waitNanos, int maxRecords, RecordHandler handler) {
        if (!polling.compareAndSet(false, true)) {
            if (deliveries.isClosed()) {
                return 0;
            }
            throw new IllegalStateException("A poll is already running. A consumer is for one thread at a time.");
        }
        try {
            if (failure != null && !failure.failsALane()) {
                failure = null;
            }
            int records = readAvailable(waitNanos, maxRecords, handler);
            Delivery met = failure;
            if (records == 0 && met != null) {
                failure = null;
                if (met.failure() instanceof DataLostException gap) {
                    for (Cursor lane : met.lanes()) {
                        cursors.moveTo(lane, gap.resumeOffset());
                        lane.followsStart = false;
                    }
                }
                throw Errors.copyOf(requireNonNull(met.failure()));
            }
            return records;
        } finally {
            cutShort = false;
            polling.set(false);
            releaseIfClosed();
        }
    }

    /** For any thread. A poll that is handing out records returns after the present one. */
    void cutShort() {
        cutShort = true;
    }

    /** For any thread. A poll that is running does it when it ends. */
    void releaseIfClosed() {
        if (deliveries.isClosed() && polling.compareAndSet(false, true)) {
            if (delivery != null) {
                finish(delivery);
            }
            polling.set(false);
        }
    }

    private void finish(Delivery current) {
        reader.close();
        view.close();
        cursor = null;
        delivery = null;
        deliveries.release(current);
    }

    private int readAvailable(long waitNanos, int maxRecords, RecordHandler handler) {
        long startNanos = loop.nanoTime();
        int endedBefore = cursors.endedCount();
        int records = 0;
        // Only what is queued when the first record is read, or a fast producer would keep the poll from returning.
        int deliveriesLeft = deliveries.size();
        while (records < maxRecords && failure == null && !(cutShort && records > 0)) {
            if (delivery == null) {
                if (records == 0) {
                    boolean atEnd = cursors.haveEnded() || (returnsAtEnds && cursors.endedCount() > endedBefore);
                    delivery = deliveries.await(atEnd ? 0 : waitNanos - (loop.nanoTime() - startNanos));
                    deliveriesLeft = deliveries.size();
                } else if (deliveriesLeft-- > 0) {
                    delivery = deliveries.poll();
                }
                nextChunk = 0;
                chunksOpened = 0;
            }
            if (delivery == null) {
                break;
            }
            if (cursor != null) {
                records += readChunk(cursor, delivery.lastMove(), maxRecords - records, handler);
            } else {
                advance(delivery);
            }
        }
        return records;
    }

    private int readChunk(Cursor lane, long lastMove, int maxRecords, RecordHandler handler) {
        int records = 0;
        while (lane.lastMove <= lastMove && nextRecord(lane) && reader.offset() < lane.endOffset) {
            if (reader.offset() >= lane.position) {
                cursors.moveTo(lane, reader.offset() + 1);
                lane.followsStart = false;
                handler.onRecord(view);
                if (++records == maxRecords || cutShort) {
                    return records;
                }
            }
        }
        if (lane.lastMove <= lastMove) {
            cursors.moveTo(lane, Math.max(lane.position, chunkEndOffset));
        }
        cursor = null;
        return records;
    }

    private boolean nextRecord(Cursor lane) {
        try {
            return reader.next();
        } catch (MalformedException e) {
            onMalformed(lane, e);
            return false;
        }
    }

    /** Opens the delivery's next chunk, or ends the delivery. */
    private void advance(Delivery current) {
        ByteBuf chunks = current.chunks();
        if (nextChunk == chunks.writerIndex()) {
            takeNews(current);
            finish(current);
            return;
        }
        int chunk = nextChunk;
        nextChunk += Entry.length(chunks, chunk);
        Cursor lane = current.lanes().get(chunksOpened++);
        if (current.countsFor(lane)) {
            try {
                view.open(lane.lane, chunks, chunk);
                chunkEndOffset = Chunk.nextOffset(chunks, chunk);
                cursor = lane;
            } catch (MalformedException e) {
                onMalformed(lane, e);
            }
        }
    }

    private void takeNews(Delivery news) {
        switch (news.kind()) {
            case CHUNKS -> {}
            case FAILURE -> failure = news.failsALane() ? news : failure;
            case ADDED -> news.lanes().forEach(cursors::add);
            case REMOVED -> news.lanes().forEach(cursors::remove);
            case SKIP, END -> {
                Cursor lane = news.lanes().get(0);
                if (news.countsFor(lane)) {
                    cursors.moveTo(lane, Math.max(lane.position, news.offset()));
                    cursors.setEnded(lane, lane.ended || news.kind() == Delivery.Kind.END);
                }
            }
        }
    }

    private void onMalformed(Cursor lane, MalformedException cause) {
        stop(List.of(lane));
        String message = "The chunk at " + lane.lane.at(lane.position) + " cannot be read: " + cause.getMessage() + ".";
        failure = Delivery.ofFailure(moves, List.of(lane), new BraidException(Reason.DAMAGED, message));
    }

    private void move(List<Cursor> moved, ToLongFunction<Cursor> offsetOf) {
        if (moved.isEmpty()) {
            return;
        }
        long move = ++moves;
        BitSet followStart = new BitSet();
        for (int i = 0; i < moved.size(); i++) {
            moved.get(i).lastMove = move;
            followStart.set(i, moved.get(i).followsStart);
        }
        List<FetchLane> lanes = moved.stream().map(each -> each.fetched).toList();
        long[] offsets = moved.stream().mapToLong(offsetOf).toArray();
        loop.execute(() -> fetcher.move(move, lanes, offsets, followStart));
    }
}
