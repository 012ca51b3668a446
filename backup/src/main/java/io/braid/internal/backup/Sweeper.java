package io.braid.internal.backup;

import io.braid.internal.protocol.runtime.Loop;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Has dropped replicas deleted soon, by asking the coordinator about every one that the backup knows. It touches no
 * file to find them, and asks less often the more there are. It belongs to one loop.
 */
final class Sweeper {
    private static final long PAUSE_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long PAUSE_NANOS_PER_REPLICA = TimeUnit.MICROSECONDS.toNanos(20);
    private static final long AFTER_RESTORE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Loop loop;
    private final Catalog catalog;
    private final Verdicts verdicts;
    private long drops = -1;
    private boolean busy;
    private boolean wanted;
    private Loop.@Nullable Timer later;

    Sweeper(Loop loop, Catalog catalog, Verdicts verdicts) {
        this.loop = loop;
        this.catalog = catalog;
        this.verdicts = verdicts;
    }

    void onDrops(long count) {
        if (count != drops) {
            drops = count;
            sweep();
        }
    }

    /** A segment that is dropped during its restore is not counted, or its verdict is passed over. */
    void sweepLater() {
        if (later != null) {
            later.cancel();
        }
        later = loop.schedule(AFTER_RESTORE_NANOS, this::sweep);
    }

    private void sweep() {
        wanted = busy;
        if (!busy) {
            busy = true;
            verdicts.ask(catalog.knownIds(), this::pause, () -> {
                wanted = true;
                pause();
            });
        }
    }

    private void pause() {
        loop.schedule(PAUSE_NANOS + PAUSE_NANOS_PER_REPLICA * catalog.size(), () -> {
            busy = false;
            if (wanted) {
                sweep();
            }
        });
    }
}
