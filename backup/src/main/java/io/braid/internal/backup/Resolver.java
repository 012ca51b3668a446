package io.braid.internal.backup;

import io.braid.internal.protocol.runtime.Loop;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Asks the coordinator what became of the open replicas, for as long as there are any. It belongs to one loop. */
final class Resolver {
    private static final long SHORTEST_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(8);

    private final Loop loop;
    private final Catalog catalog;
    private final Verdicts verdicts;
    private boolean polling;
    private Loop.@Nullable Timer timer;

    /** Doubles while no replica is new, since an idle log keeps one open for ever. */
    private long intervalNanos = SHORTEST_INTERVAL_NANOS;

    Resolver(Loop loop, Catalog catalog, Verdicts verdicts) {
        this.loop = loop;
        this.catalog = catalog;
        this.verdicts = verdicts;
    }

    /** May be called on any thread. */
    void wake() {
        loop.execute(() -> {
            boolean farOff = timer != null && intervalNanos > 2 * SHORTEST_INTERVAL_NANOS;
            intervalNanos = SHORTEST_INTERVAL_NANOS;
            if (!polling || farOff) {
                polling = true;
                pollLater();
            }
        });
    }

    private void pollLater() {
        if (timer != null) {
            timer.cancel();
        }
        timer = loop.schedule(intervalNanos, this::poll);
        intervalNanos = Math.min(LONGEST_INTERVAL_NANOS, 2 * intervalNanos);
    }

    private void poll() {
        timer = null;
        List<ReplicaId> ids = catalog.openReplicas().stream().map(Replica::id).toList();
        polling = !ids.isEmpty();
        if (polling) {
            verdicts.ask(ids, this::pollLater, this::pollLater);
        }
    }
}
