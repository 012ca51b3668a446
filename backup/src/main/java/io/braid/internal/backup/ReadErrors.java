package io.braid.internal.backup;

import io.braid.internal.protocol.runtime.Loop;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Tells a read error that lasts from one that passes, across restores. It belongs to the repairer. */
final class ReadErrors {
    private static final int TIMES_TO_LAST = 3;
    private static final long NANOS_TO_LAST = TimeUnit.SECONDS.toNanos(30);
    private static final long NANOS_TO_FORGET = TimeUnit.HOURS.toNanos(1);

    private record Streak(int position, int times, long sinceNanos) {}

    private final Loop clock;
    private final Map<ReplicaId, Streak> streaks = new HashMap<>();
    private long lastNanos;

    ReadErrors(Loop clock) {
        this.clock = clock;
    }

    /** Only read errors have kept a restore from the entry at {@code position}. Returns whether they have lasted. */
    boolean note(ReplicaId id, int position) {
        long now = clock.nanoTime();
        if (now - lastNanos > NANOS_TO_FORGET) {
            streaks.clear();
        }
        lastNanos = now;
        Streak streak = streaks.merge(
                id,
                new Streak(position, 1, now),
                (old, fresh) -> old.position == position ? new Streak(position, old.times + 1, old.sinceNanos) : fresh);
        return streak.times >= TIMES_TO_LAST && now - streak.sinceNanos >= NANOS_TO_LAST;
    }

    void forget(ReplicaId id) {
        streaks.remove(id);
    }
}
