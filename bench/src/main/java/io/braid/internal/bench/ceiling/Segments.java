package io.braid.internal.bench.ceiling;

import java.nio.ByteBuffer;

/** A relay's stand-in for a broker's memory: a ring for each lane, and together far more than a cache holds. */
final class Segments {
    private static final int LANES = 128;
    private static final int LANE_BYTES = 1 << 20;

    private final ByteBuffer memory = ByteBuffer.allocateDirect(LANES * LANE_BYTES);
    private long chunks;

    /** Chunks are all of one length, and go to the lanes in turn. Returns where this one is. */
    int append(ByteBuffer frame, int chunk, int length) {
        int index = (int) (chunks % LANES * LANE_BYTES + chunks / LANES * length % LANE_BYTES);
        chunks++;
        memory.put(index, frame, chunk, length);
        return index;
    }

    void copy(int index, int length, ByteBuffer frame, int chunk) {
        frame.put(chunk, memory, index, length);
    }
}
