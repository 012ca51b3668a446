package io.braid.internal.client.producer;

import io.braid.client.ChunkListener;
import io.braid.client.SendException;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A copy of a record that waits for its stream's lookup. Once it is staged, only the loop touches it. */
final class StagedRecord {
    private static final int OVERHEAD_BYTES = 160;

    private final int streamlet;
    private final @Nullable ByteBuffer key;
    private final @Nullable ByteBuffer value;
    private final Extras extras;
    private final long timestamp;
    private final ChunkListener listener;
    private final long stagedNanos;
    private @Nullable SendException failure;
    private @Nullable CompletableFuture<Void> left;

    StagedRecord(
            int streamlet,
            @Nullable ByteBuffer key,
            @Nullable ByteBuffer value,
            Extras extras,
            long timestamp,
            ChunkListener listener,
            long stagedNanos) {
        this.streamlet = streamlet;
        this.key = copyOf(key);
        this.value = copyOf(value);
        this.extras = extras;
        this.timestamp = timestamp;
        this.listener = listener;
        this.stagedNanos = stagedNanos;
    }

    /** What staging a record of this size takes from the budget. */
    static long heapBytes(long recordBytes) {
        return recordBytes + OVERHEAD_BYTES;
    }

    int streamlet() {
        return streamlet;
    }

    @Nullable
    ByteBuffer key() {
        return key;
    }

    long recordBytes() {
        return extras.recordBytes(key, value);
    }

    long stagedNanos() {
        return stagedNanos;
    }

    Appended appendTo(LaneBuffer lane) {
        return lane.append(key, value, extras, timestamp, listener, stagedNanos);
    }

    void refuse(SendException reason) {
        failure = reason;
    }

    /** Completes when the record has gone into a lane or has failed. */
    CompletableFuture<Void> whenUnstaged() {
        if (left == null) {
            left = new CompletableFuture<>();
        }
        return left;
    }

    /** Ends the record's time in staging. No lock may be held, as this calls users' code. */
    void leave(String stream, ChunkPool pool, Outcomes outcomes) {
        pool.unreserve(heapBytes(recordBytes()));
        if (failure != null) {
            outcomes.failed(listener, stream, streamlet, 1, failure);
        }
        if (left != null) {
            left.complete(null);
        }
    }

    private static @Nullable ByteBuffer copyOf(@Nullable ByteBuffer bytes) {
        return bytes == null
                ? null
                : ByteBuffer.allocate(bytes.remaining()).put(0, bytes, bytes.position(), bytes.remaining());
    }
}
