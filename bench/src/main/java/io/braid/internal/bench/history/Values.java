package io.braid.internal.bench.history;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Record values that say who sent them, and whose every other byte follows from that. */
final class Values {
    private static final int HEAD_BYTES = 8;
    private static final int LARGE_ONE_IN = 4096;
    private static final int LARGE_FACTOR = 500;

    /** The {@code sequence}th record, from 0, of one producer in one lane. */
    record Id(int producer, int lane, int sequence) {
        @Override
        public String toString() {
            return "record %d of producer %d for lane %d".formatted(sequence, producer, lane);
        }
    }

    private final int typicalBytes;

    Values(int typicalBytes) {
        this.typicalBytes = typicalBytes;
    }

    byte[] of(Id id) {
        long head = (long) id.producer() << 48 | (long) id.lane() << 32 | id.sequence();
        SplittableRandom random = new SplittableRandom(head);
        int mostBytes = 2 * typicalBytes * (random.nextInt(LARGE_ONE_IN) == 0 ? LARGE_FACTOR : 1);
        byte[] value = new byte[2 * HEAD_BYTES + random.nextInt(mostBytes)];
        random.nextBytes(value);
        return ByteBuffer.wrap(value).putLong(head).array();
    }

    /** Returns null unless the value is exactly that of some id. */
    @Nullable
    Id identify(byte @Nullable [] value) {
        if (value == null || value.length < HEAD_BYTES) {
            return null;
        }
        ByteBuffer head = ByteBuffer.wrap(value);
        Id id = new Id(head.getChar(), head.getChar(), head.getInt());
        return id.sequence() >= 0 && Arrays.equals(value, of(id)) ? id : null;
    }
}
