package io.braid.client;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Appends to one stream with no allocation per record. It is thread-safe, lives as long as its {@link Producer}, and
 * refuses what that refuses.
 *
 * <p>A key or value is the bytes from its buffer's position to its limit. They are copied before the call returns, and
 * the buffer's position does not move.
 */
public interface StreamWriter {
    /** As a streamlet: the one that the key hashes to, or any for a record without a key. */
    int ANY_STREAMLET = -1;

    /** As a timestamp: the time of the call. */
    long NOW = -1;

    String stream();

    default void append(@Nullable ByteBuffer key, @Nullable ByteBuffer value) {
        append(ANY_STREAMLET, key, value, NOW);
    }

    default void append(int streamlet, @Nullable ByteBuffer key, @Nullable ByteBuffer value) {
        append(streamlet, key, value, NOW);
    }

    /** Waits while the buffer is full. Giving the timestamp, in epoch milliseconds, saves reading the clock. */
    void append(int streamlet, @Nullable ByteBuffer key, @Nullable ByteBuffer value, long timestamp);

    default boolean tryAppend(@Nullable ByteBuffer key, @Nullable ByteBuffer value) {
        return tryAppend(ANY_STREAMLET, key, value, NOW);
    }

    /** As {@code append}, but returns false at once, having taken nothing, when the buffer is full. */
    boolean tryAppend(int streamlet, @Nullable ByteBuffer key, @Nullable ByteBuffer value, long timestamp);
}
