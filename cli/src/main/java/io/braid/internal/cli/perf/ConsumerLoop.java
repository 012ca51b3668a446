package io.braid.internal.cli.perf;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One consumer's thread: it follows a run of lanes, and at the end reads on until it has what was acknowledged. */
final class ConsumerLoop implements LoadTarget.Arrivals {
    static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Duration POLL_TIMEOUT = Duration.ofMillis(100);

    private final Meters meters;
    private final int recordBytes;
    private final int firstLane;
    private final long[] readByLane;
    private int readInPoll;

    private volatile long @Nullable [] expectedByLane;

    ConsumerLoop(Workload workload, int firstLane, int endLane, Meters meters) {
        this.meters = meters;
        this.firstLane = firstLane;
        recordBytes = workload.recordBytes();
        readByLane = new long[endLane - firstLane];
    }

    void run(LoadTarget target, Lanes lanes) {
        try (LoadTarget.Receiver receiver = target.receiver(lanes, firstLane, firstLane + readByLane.length)) {
            long lastArrivalNanos = System.nanoTime();
            while (!hasReadAll()) {
                readInPoll = 0;
                receiver.poll(POLL_TIMEOUT, this);
                meters.read.add(readInPoll);
                if (readInPoll > 0 || expectedByLane == null) {
                    lastArrivalNanos = System.nanoTime();
                } else if (System.nanoTime() - lastArrivalNanos > PATIENCE.toNanos()) {
                    return;
                }
            }
        }
    }

    /** Ends the loop once each of its lanes has given this many records, or nothing has come for {@link #PATIENCE}. */
    void stopAt(long[] recordsByLane) {
        expectedByLane = Arrays.copyOfRange(recordsByLane, firstLane, firstLane + readByLane.length);
    }

    /** For use after the thread has ended. */
    void copyCountsTo(long[] recordsByLane) {
        System.arraycopy(readByLane, 0, recordsByLane, firstLane, readByLane.length);
    }

    @Override
    public void arrived(int lane, ByteBuffer value) {
        if (value.remaining() != recordBytes) {
            throw new LoadException(
                    "A record of %d bytes came back with %d.".formatted(recordBytes, value.remaining()));
        }
        readByLane[lane - firstLane]++;
        readInPoll++;
        long stampNanos = RecordPool.stampNanos(value);
        if (stampNanos != RecordPool.UNTIMED) {
            meters.endToEndLatency.recordValue(System.nanoTime() - stampNanos);
        }
    }

    private boolean hasReadAll() {
        long[] expected = expectedByLane;
        if (expected == null) {
            return false;
        }
        for (int i = 0; i < expected.length; i++) {
            if (readByLane[i] < expected[i]) {
                return false;
            }
        }
        return true;
    }
}
