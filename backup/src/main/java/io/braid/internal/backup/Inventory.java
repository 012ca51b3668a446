package io.braid.internal.backup;

import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Failure;
import io.braid.internal.protocol.message.ListReplicas;
import io.braid.internal.protocol.rpc.Endpoint;
import io.braid.internal.protocol.runtime.Backoff;
import io.braid.internal.protocol.runtime.Loop;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Compares the folder with the coordinator's list of this backup's sealed replicas. What the folder lacks is damage.
 * What the list lacks is only asked about. It belongs to one loop, and looks at files on the repairer.
 */
final class Inventory {
    private static final Logger LOG = LoggerFactory.getLogger(Inventory.class);
    private static final long DAMAGE_POLL_NANOS = TimeUnit.MINUTES.toNanos(1);

    private static final long SETTLING_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int NAMED_IN_SUMMARY = 10;

    /** What one inventory has seen so far. */
    private record Findings(Set<ReplicaId> listed, List<ReplicaId> missing) {}

    private final Loop loop;
    private final Endpoint coordinator;
    private final Storage storage;
    private final Verdicts verdicts;
    private final Restores restores;
    private final Backoff backoff;
    private int catchUpsLeft;

    Inventory(Loop loop, Endpoint coordinator, Storage storage, Verdicts verdicts, Restores restores) {
        this.loop = loop;
        this.coordinator = coordinator;
        this.storage = storage;
        this.verdicts = verdicts;
        this.restores = restores;
        this.backoff = new Backoff(loop, 1000, 30_000);
    }

    /** Keeps trying until the coordinator has answered. */
    void take(Runnable onDone) {
        backoff.reset();
        list(0, new Findings(new HashSet<>(), new ArrayList<>()), onDone);
    }

    /** Takes inventory now, and again once the repairs that were under way have dropped what they replace. */
    void catchUp() {
        boolean idle = catchUpsLeft == 0;
        catchUpsLeft = 2;
        if (idle) {
            takeToCatchUp();
        }
    }

    /** A damaged replica that has been replaced elsewhere is to be deleted, and no longer reported. */
    void pollDamaged() {
        loop.schedule(
                DAMAGE_POLL_NANOS,
                () -> verdicts.ask(storage.catalog().damaged().toList(), this::pollDamaged, this::pollDamaged));
    }

    private void takeToCatchUp() {
        take(() -> {
            if (--catchUpsLeft > 0) {
                loop.schedule(SETTLING_NANOS, this::takeToCatchUp);
            }
        });
    }

    private void list(long after, Findings findings, Runnable onDone) {
        Restores.Watch watch = restores.watch();
        coordinator.call(
                new ListReplicas(storage.config().nodeId(), after),
                page -> storage.threads().repairer().execute(() -> compare(page, watch, findings, onDone)),
                failure -> {
                    watch.end();
                    LOG.debug("Cannot learn which replicas this backup should have: {}", failure);
                    backoff.retry(() -> list(after, findings, onDone));
                });
    }

    /** On the repairer. */
    private void compare(ListReplicas.Result page, Restores.Watch watch, Findings findings, Runnable onDone) {
        List<ListReplicas.Sealed> segments = page.segments();
        for (ListReplicas.Sealed segment : segments) {
            ReplicaId id = new ReplicaId(segment.logId(), segment.segmentId());
            if (segment.length() > 0) {
                findings.listed.add(id);
                Replica known = storage.catalog().get(id);
                Failure damage = damage(id, known, segment.length());
                if (watch.has(id.segmentId())) {
                    continue;
                }
                if (id.missing().equals(damage)) {
                    if (storage.catalog().listDamage(id, known)) {
                        findings.missing.add(id);
                    }
                } else if (damage != null) {
                    storage.catalog().report(id, known, damage);
                }
            }
        }
        loop.execute(watch::end);
        if (page.more() && !segments.isEmpty()) {
            loop.execute(() -> list(segments.get(segments.size() - 1).segmentId(), findings, onDone));
        } else {
            logMissing(findings.missing);
            List<ReplicaId> unlisted = unlisted(findings.listed);
            loop.execute(() -> resolve(unlisted, onDone));
        }
    }

    private void logMissing(List<ReplicaId> missing) {
        if (!missing.isEmpty()) {
            LOG.error(
                    "Replicas are missing from {} ({}), and are left to repair. The first: {}",
                    storage.disk(),
                    missing.size(),
                    missing.stream()
                            .limit(NAMED_IN_SUMMARY)
                            .map(id -> id.fileName(true))
                            .toList());
        }
    }

    /** The length of a replica that is still open here is checked when it is sealed. */
    private @Nullable Failure damage(ReplicaId id, @Nullable Replica known, int length) {
        boolean sealed = known != null && known.isSealed();
        try (FoundFile found = FoundFile.find(storage.disk(), id)) {
            if (known == null || found == null || (sealed && !found.sealed())) {
                return id.missing();
            }
            return !sealed || Trailer.statedLength(found.file()) == length
                    ? null
                    : id.failure(ErrorCode.DAMAGED, "is not sealed at its length of " + length);
        } catch (IOException e) {
            return id.failure(e);
        }
    }

    private List<ReplicaId> unlisted(Set<ReplicaId> listed) {
        Set<ReplicaId> ids = new TreeSet<>(storage.catalog().sealedIds());
        try {
            storage.disk().list().stream()
                    .map(ReplicaId::ofFile)
                    .filter(Objects::nonNull)
                    .forEach(ids::add);
        } catch (IOException e) {
            LOG.warn("Cannot list the files in {}: {}", storage.disk(), e.toString());
        }
        ids.removeAll(listed);
        storage.catalog().openReplicas().forEach(replica -> ids.remove(replica.id()));
        return List.copyOf(ids);
    }

    private void resolve(List<ReplicaId> unlisted, Runnable onDone) {
        verdicts.ask(unlisted, onDone, () -> backoff.retry(() -> resolve(unlisted, onDone)));
    }
}
