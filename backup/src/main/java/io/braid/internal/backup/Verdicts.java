package io.braid.internal.backup;

import io.braid.internal.protocol.Limits;
import io.braid.internal.protocol.message.ResolveReplicas;
import io.braid.internal.protocol.rpc.Endpoint;
import java.util.List;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Asks the coordinator what became of segments, and has their replicas sealed or deleted. An answer that overlaps a
 * restore may be older than the decision behind that restore, and is ignored. It belongs to the loop of the restores.
 */
final class Verdicts {
    private static final Logger LOG = LoggerFactory.getLogger(Verdicts.class);

    private final int nodeId;
    private final Endpoint coordinator;
    private final Catalog catalog;
    private final Logs logs;
    private final Restores restores;

    Verdicts(int nodeId, Endpoint coordinator, Catalog catalog, Logs logs, Restores restores) {
        this.nodeId = nodeId;
        this.coordinator = coordinator;
        this.catalog = catalog;
        this.logs = logs;
        this.restores = restores;
    }

    void ask(List<ReplicaId> ids, Runnable onAnswered, Runnable onFailure) {
        if (ids.isEmpty()) {
            onAnswered.run();
            return;
        }
        List<ReplicaId> page = ids.subList(0, Math.min(ids.size(), Limits.MAX_NAMES_PER_REQUEST));
        Restores.Watch watch = restores.watch();
        coordinator.call(
                new ResolveReplicas(
                        nodeId, page.stream().mapToLong(ReplicaId::segmentId).toArray()),
                result -> {
                    Set<Long> restored = watch.end();
                    if (result.lengths().length == page.size()) {
                        apply(page, result.lengths(), restored);
                    }
                    ask(ids.subList(page.size(), ids.size()), onAnswered, onFailure);
                },
                failure -> {
                    watch.end();
                    LOG.debug("Cannot learn which segments are sealed: {}", failure);
                    onFailure.run();
                });
    }

    private void apply(List<ReplicaId> ids, int[] lengths, Set<Long> restored) {
        for (int i = 0; i < lengths.length; i++) {
            ReplicaId id = ids.get(i);
            int length = lengths[i];
            if ((length == 0 || (length > 0 && catalog.isOpen(id))) && !restored.contains(id.segmentId())) {
                if (length == 0) {
                    restores.tellWatches(id.segmentId());
                }
                logs.execute(id.logId(), log -> log.resolve(id.segmentId(), length));
            }
        }
    }
}
