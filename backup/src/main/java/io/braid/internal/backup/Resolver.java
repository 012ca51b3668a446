package io.braid.internal.backup;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ResolveReplicas;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.runtime.Loop;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks the coordinator what became of the open replicas, for as long as there are any. It belongs to one loop. */
final class Resolver {
    private static final Logger LOG = LoggerFactory.getLogger(Resolver.class);
    private static final long SHORTEST_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(1);
    private static final long LONGEST_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(8);

    private final Loop loop;
    private final Endpoint coordinator;
    private final Storage storage;
    private final Logs logs;
    private boolean polling;
    private Loop.@Nullable Timer timer;

    /** Doubles while no replica is new, since an idle log keeps one open for ever. */
    private long intervalNanos = SHORTEST_INTERVAL_NANOS;

    Resolver(Loop loop, Endpoint coordinator, Storage storage, Logs logs) {
        this.loop = loop;
        this.coordinator = coordinator;
        this.storage = storage;
        this.logs = logs;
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
        List<Replica> replicas = List.copyOf(storage.catalog().openReplicas());
        polling = !replicas.isEmpty();
        if (polling) {
            ask(replicas);
        }
    }

    private void ask(List<Replica> replicas) {
        List<Replica> page = replicas.subList(0, Math.min(replicas.size(), Limits.MAX_NAMES_PER_REQUEST));
        long[] segmentIds =
                page.stream().mapToLong(replica -> replica.id().segmentId()).toArray();
        coordinator.call(
                new ResolveReplicas(storage.config().nodeId(), segmentIds),
                result -> {
                    if (result.lengths().length == page.size()) {
                        apply(page, result.lengths());
                    }
                    if (page.size() < replicas.size()) {
                        ask(replicas.subList(page.size(), replicas.size()));
                    } else {
                        pollLater();
                    }
                },
                failure -> {
                    LOG.debug("Cannot learn which segments are sealed: {}", failure);
                    pollLater();
                });
    }

    private void apply(List<Replica> replicas, int[] lengths) {
        for (int i = 0; i < lengths.length; i++) {
            Replica replica = replicas.get(i);
            int length = lengths[i];
            if (length >= 0) {
                logs.execute(replica.id().logId(), log -> log.resolve(replica, length));
            }
        }
    }
}
