package io.braid.client;

/**
 * Hears the outcome of a {@link StreamWriter}'s records, on the I/O thread: once per chunk, or once per unbroken run of
 * them where a chunk also has others' records. Every record is covered by one call, and the calls for a streamlet come
 * in the order appended. What a listener throws is logged.
 */
public interface ChunkListener {
    /** The records have consecutive offsets from {@code firstOffset} on. */
    void onStored(String stream, int streamlet, int lane, long firstOffset, int records);

    /** {@code streamlet} is {@link StreamWriter#ANY_STREAMLET} when the records failed before they were given one. */
    void onFailed(String stream, int streamlet, int records, SendException failure);
}
