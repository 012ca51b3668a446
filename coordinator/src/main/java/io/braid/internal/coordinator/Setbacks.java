package io.braid.internal.coordinator;

import io.braid.internal.protocol.runtime.Loop;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The logs whose last shed came to nothing, and which are left whole for a time that doubles with each such shed. */
final class Setbacks {
    private static final long FIRST_NANOS = TimeUnit.MINUTES.toNanos(2);
    private static final long LONGEST_NANOS = TimeUnit.HOURS.toNanos(4);

    private final Loop loop;
    private final Map<Integer, Setback> byLog = new HashMap<>();

    private record Setback(long endNanos, long lengthNanos, int targetId) {}

    Setbacks(Loop loop) {
        this.loop = loop;
    }

    void add(Move move) {
        if (maySplit(move.log())) {
            Setback last = byLog.get(move.log().id);
            long lengthNanos = last == null ? FIRST_NANOS : Math.min(LONGEST_NANOS, 2 * last.lengthNanos());
            byLog.put(
                    move.log().id,
                    new Setback(
                            loop.nanoTime() + lengthNanos,
                            lengthNanos,
                            move.target().brokerId()));
        }
    }

    void forget(Log log) {
        byLog.remove(log.id);
    }

    void clear() {
        byLog.clear();
    }

    boolean maySplit(Log log) {
        Setback setback = byLog.get(log.id);
        return log.slot.isShared()
                && log.lanes.count > 1
                && (setback == null || loop.nanoTime() - setback.endNanos() >= 0);
    }

    /** The lanes may have had spans at the target that failed, so that one waits twice as long as the others. */
    boolean mayShed(Log log, Node target) {
        Setback setback = byLog.get(log.id);
        return maySplit(log)
                && (setback == null
                        || setback.targetId() != target.id()
                        || loop.nanoTime() - setback.endNanos() >= setback.lengthNanos());
    }
}
