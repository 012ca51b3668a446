package io.braid.internal.coordinator;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Who has each transactional id, and the producers that had one lately. */
final class Transactors {
    static final int MAX_TRANSACTORS = 100_000;
    static final long IDLE_MILLIS = TimeUnit.DAYS.toMillis(7);

    private final Counters counters;
    private final NavigableMap<Long, Transactor> byProducerId = new TreeMap<>();

    /** A fenced producer's time of last use stays as it is. */
    private final NavigableSet<Transactor> fenced =
            new TreeSet<>(Comparator.<Transactor>comparingLong(transactor -> transactor.lastUsedMillis)
                    .thenComparingLong(transactor -> transactor.claim.producerId()));

    /** Those that are not fenced. */
    private final NavigableMap<String, Transactor> byName = new TreeMap<>();

    Transactors(Counters counters) {
        this.counters = counters;
    }

    Collection<Transactor> all() {
        return byProducerId.values();
    }

    @Nullable
    Transactor find(long producerId) {
        return byProducerId.get(producerId);
    }

    @Nullable
    Transactor holderOf(String transactionalId) {
        return byName.get(transactionalId);
    }

    List<Transactor> holders(String prefix) {
        return byName.tailMap(prefix).values().stream()
                .takeWhile(holder -> holder.claim.transactionalId().startsWith(prefix))
                .toList();
    }

    boolean isFull() {
        return byName.size() >= MAX_TRANSACTORS;
    }

    /** If need be, the fenced producer that has been quiet longest makes room: it is the least likely to ask again. */
    void add(Transactor transactor) {
        if (byProducerId.size() >= MAX_TRANSACTORS) {
            forget(fenced.first());
        }
        byProducerId.put(transactor.claim.producerId(), transactor);
        if (transactor.fenced) {
            markFenced(transactor);
        } else {
            byName.put(transactor.claim.transactionalId(), transactor);
        }
    }

    void markFenced(Transactor transactor) {
        transactor.fenced = true;
        byName.remove(transactor.claim.transactionalId(), transactor);
        fenced.add(transactor);
    }

    void forget(Transactor transactor) {
        long producerId = transactor.claim.producerId();
        byProducerId.remove(producerId);
        fenced.remove(transactor);
        byName.remove(transactor.claim.transactionalId(), transactor);
        counters.lastForgottenProducerId = Math.max(counters.lastForgottenProducerId, producerId);
    }
}
