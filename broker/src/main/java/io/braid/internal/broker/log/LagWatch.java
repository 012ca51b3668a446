package io.braid.internal.broker.log;

import io.braid.internal.broker.core.Tenure;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices backups that hold a log's oldest write up. It counts its own ticks, not time, so a pause of this process
 * blames nobody. When several lag at once the cause is more likely overload, so they get twice as long.
 */
final class LagWatch {
    private static final int TICKS = 8;

    private final Tenure tenure;
    private final Supplier<@Nullable OpenSegment> open;
    private final BiConsumer<OpenSegment, int[]> onLagging;
    private OpenSegment.@Nullable Write watched;
    private int ticks;
    private boolean running;

    LagWatch(Tenure tenure, Supplier<@Nullable OpenSegment> open, BiConsumer<OpenSegment, int[]> onLagging) {
        this.tenure = tenure;
        this.open = open;
        this.onLagging = onLagging;
    }

    /** Call it after each write. It stops by itself when none is under way. */
    void start() {
        if (!running) {
            running = true;
            tenure.schedule(tenure.core().config().backupTimeout().toMillis() / TICKS, this::tick);
        }
    }

    private void tick() {
        running = false;
        OpenSegment segment = open.get();
        OpenSegment.Write oldest = segment == null ? null : segment.writes.peek();
        ticks = oldest == watched ? ticks + 1 : 1;
        watched = oldest;
        if (segment != null && oldest != null) {
            start();
            int[] laggards = segment.laggards(oldest);
            if (ticks >= (laggards.length == 1 ? TICKS : 2 * TICKS)) {
                onLagging.accept(segment, laggards);
            }
        }
    }
}
