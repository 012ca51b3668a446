package io.braid.internal.node.placement;

import io.braid.internal.protocol.rpc.Door;
import io.braid.internal.protocol.rpc.Steering;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** Counts one core's connections' bytes by the core that owns them, and sends each to a core that owns most. */
public final class Helm implements Steering {
    private final int core;
    private final List<Door> doors;
    private final IntUnaryOperator coreOfLog;
    private final Crossings crossings;
    private final @Nullable Adaptation adaptation;
    private final Counter moves;

    /** {@code coreOfLog} is negative for a log of another node. Without {@code adaptation}, bytes are only counted. */
    public Helm(
            int core,
            List<Door> doors,
            IntUnaryOperator coreOfLog,
            Crossings crossings,
            @Nullable Adaptation adaptation,
            MeterRegistry meters) {
        this.core = core;
        this.doors = doors;
        this.coreOfLog = coreOfLog;
        this.crossings = crossings;
        this.adaptation = adaptation;
        this.moves = Counter.builder("braid.placement.moved.connections")
                .description("Connections that have moved to the core that owns their logs")
                .register(meters);
    }

    @Override
    public Tally newTally() {
        return new Counts();
    }

    @Override
    public @Nullable Door doorOf(int other) {
        return adaptation != null && other != core && other >= 0 && other < doors.size() ? doors.get(other) : null;
    }

    @Override
    public void onMoved() {
        moves.increment();
    }

    private final class Counts implements Tally {
        /** Empty until the first chunk, since most connections never have one. */
        private long[] byCore = {};

        @Override
        public void count(int logId, int bytes) {
            int owner = coreOfLog.applyAsInt(logId);
            if (owner >= 0) {
                byCore = byCore.length == 0 ? new long[doors.size()] : byCore;
                byCore[owner] += bytes;
                crossings.add(core, owner, bytes);
            }
        }

        /**
         * The counts are halved whether it moves or not, so that an old connection follows a change as a new one does.
         */
        @Override
        public @Nullable Door betterDoor() {
            int top = 0;
            long second = 0;
            for (int each = 1; each < byCore.length; each++) {
                second = Math.max(second, Math.min(byCore[each], byCore[top]));
                top = byCore[each] > byCore[top] ? each : top;
            }
            if (adaptation == null || byCore.length == 0 || byCore[top] < adaptation.connectionBytes()) {
                return null;
            }
            boolean clear = byCore[top] > 2 * second + 1;
            Arrays.setAll(byCore, each -> byCore[each] / 2);
            return clear ? doorOf(top) : null;
        }
    }
}
