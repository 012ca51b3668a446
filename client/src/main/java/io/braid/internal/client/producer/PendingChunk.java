package io.braid.internal.client.producer;

import io.braid.client.ChunkListener;
import io.braid.client.SendException;
import io.braid.internal.protocol.batch.ChunkSealer;
import io.braid.internal.protocol.batch.Codec;
import io.braid.internal.protocol.batch.RecordWriter;
import io.braid.internal.protocol.entry.Chunk;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.UnpooledHeapByteBuf;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A pooled chunk, from its first record to its outcome. Senders fill it under its lane's lock; once closed it is the
 * loop's. Its bytes are on the heap and are copied into each request, so no socket ever holds them.
 */
final class PendingChunk {
    static final int NO_SEQUENCE = -1;
    static final long NO_OFFSET = -1;

    private static final int PREFETCH_BYTES = 1024;

    /** The next chunk in its lane, or in the pool. */
    @Nullable
    PendingChunk next;

    // Its delivery, which its lane keeps.
    @Nullable
    Lane lane;

    int sequence = NO_SEQUENCE;
    boolean inFlight;
    boolean mayHaveBeenStored;
    /** How many lookups of its stream have been refused in a row since it was closed. */
    int refusedLookups;

    long offset = NO_OFFSET;

    @Nullable
    SendException failure;

    @Nullable
    CompletableFuture<Void> reported;

    // Senders touch only the array. With many lanes each object on their way is a cache miss.
    private final byte[] array;
    private final ByteBuf bytes;
    private final int capacity;
    private final ListenerRuns runs = new ListenerRuns();
    private int size;
    private int prefetchedBytes;
    private int records;
    private long baseTimestamp;
    private long maxTimestamp;
    private long openedNanos;

    PendingChunk(ByteBufAllocator allocator, int capacity) {
        this.bytes = new UnpooledHeapByteBuf(allocator, capacity, capacity);
        this.array = bytes.array();
        this.capacity = capacity;
    }

    /** The size of {@code chunk}, or of a new one when that is null, with this record added. */
    static int bytesWith(
            @Nullable PendingChunk chunk,
            @Nullable ByteBuffer key,
            @Nullable ByteBuffer value,
            Extras extras,
            long timestamp) {
        int keyLength = key == null ? -1 : key.remaining();
        int valueLength = value == null ? -1 : value.remaining();
        return chunk == null
                ? Chunk.MIN_BYTES + RecordWriter.sizeOf(0, 0, keyLength, valueLength, extras.headers())
                : chunk.size()
                        + RecordWriter.sizeOf(
                                chunk.records,
                                timestamp - chunk.baseTimestamp,
                                keyLength,
                                valueLength,
                                extras.headers());
    }

    void begin(long timestamp, long nowNanos) {
        size = Chunk.MIN_BYTES;
        records = 0;
        prefetchedBytes = 0;
        baseTimestamp = timestamp;
        maxTimestamp = timestamp;
        openedNanos = nowNanos;
    }

    /** Takes over the records of a smaller chunk. */
    void continueFrom(PendingChunk smaller) {
        begin(smaller.baseTimestamp, smaller.openedNanos);
        System.arraycopy(smaller.array, 0, array, 0, smaller.size);
        size = smaller.size;
        records = smaller.records;
        maxTimestamp = smaller.maxTimestamp;
        runs.copy(smaller.runs);
    }

    void append(
            @Nullable ByteBuffer key,
            @Nullable ByteBuffer value,
            Extras extras,
            long timestamp,
            ChunkListener listener) {
        size = RecordWriter.write(array, size, records, timestamp - baseTimestamp, key, value, extras.headers());
        runs.add(listener, records++);
        maxTimestamp = Math.max(maxTimestamp, timestamp);
        if (size > prefetchedBytes) {
            prefetch();
        }
    }

    /** Compresses the records and fills the batch's header, once. */
    void finish(ChunkSealer sealer, Codec codec, long producerId, int baseSequence) {
        sequence = baseSequence;
        bytes.writerIndex(size);
        // The sealer releases a buffer that it replaces, but this one goes back to the pool.
        ByteBuf finished =
                sealer.finish(bytes.retain(), records, baseTimestamp, maxTimestamp, codec, producerId, baseSequence);
        if (finished.writerIndex() < size()) {
            size = bytes.clear().writeBytes(finished).writerIndex();
        }
        finished.release();
    }

    void report(String stream, int streamlet, int laneNumber, Outcomes outcomes) {
        for (int run = 0; run < runs.count(); run++) {
            int first = runs.firstRecord(run);
            int count = (run + 1 < runs.count() ? runs.firstRecord(run + 1) : records) - first;
            if (failure == null) {
                outcomes.stored(runs.listener(run), stream, streamlet, laneNumber, offset + first, count);
            } else {
                outcomes.failed(runs.listener(run), stream, streamlet, count, failure);
            }
        }
    }

    /** Makes the chunk fit for the pool. */
    void reset() {
        runs.clear();
        lane = null;
        sequence = NO_SEQUENCE;
        mayHaveBeenStored = false;
        refusedLookups = 0;
        offset = NO_OFFSET;
        failure = null;
        reported = null;
    }

    boolean hasOutcome() {
        return offset != NO_OFFSET || failure != null;
    }

    /** Once it is finished. */
    ByteBuf bytes() {
        return bytes;
    }

    int size() {
        return size;
    }

    int capacity() {
        return capacity;
    }

    int records() {
        return records;
    }

    long openedNanos() {
        return openedNanos;
    }

    /**
     * Zeroes the bytes that the next records will fill, to bring them into the CPU's cache: Java has no prefetch
     * instruction. Releasing the lane's lock waits for writes that missed the cache, and misses taken together overlap.
     */
    private void prefetch() {
        prefetchedBytes = Math.min(capacity, size + PREFETCH_BYTES);
        Arrays.fill(array, size, prefetchedBytes, (byte) 0);
    }
}
