package io.braid.internal.cli.perf;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;

/** One producer's values: random bytes made ahead and used in turn, each starting with a stamp of its send time. */
final class RecordPool {
    static final int STAMP_BYTES = Long.BYTES;

    /** The stamp of a record that is not timed. */
    static final long UNTIMED = Long.MIN_VALUE;

    private static final int POOL_BYTES = 64 << 10;

    private final ByteBuffer[] values;
    private int next;

    RecordPool(int recordBytes, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        values = new ByteBuffer[Math.max(1, POOL_BYTES / recordBytes)];
        for (int i = 0; i < values.length; i++) {
            values[i] = ByteBuffer.allocate(recordBytes);
            random.nextBytes(values[i].array());
        }
    }

    ByteBuffer next(long stampNanos) {
        ByteBuffer value = values[next];
        next = next + 1 == values.length ? 0 : next + 1;
        return value.clear().putLong(0, stampNanos);
    }

    static long stampNanos(ByteBuffer value) {
        return value.getLong(value.position());
    }
}
