package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.ClaimTransactionalId;
import io.braid.internal.protocol.message.ErrorCode;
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

    /** Those after {@code transactionalId}, in order. */
    Collection<Transactor> holdersAfter(String transactionalId) {
        return byName.tailMap(transactionalId, false).values();
    }

    /**
     * Throws {@link Refused} unless another id can be given out. Kafka's producers never give theirs up, and some take
     * a new one for each transaction, so the one of those that has been idle longest makes room.
     */
    void makeRoom() {
        if (byName.size() >= MAX_TRANSACTORS) {
            forget(byName.values().stream()
                    .filter(holder -> holder.isKafka() && holder.open == null)
                    .min(Comparator.comparingLong(holder -> holder.lastUsedMillis))
                    .orElseThrow(() -> new Refused(
                            ErrorCode.LIMIT_EXCEEDED,
                            "A cluster may have " + MAX_TRANSACTORS + " transactional producers. Use ids again,"
                                    + " close producers, or abort a prefix that is no longer in use.")));
        }
    }

    /**
     * Moves a Kafka producer without an open transaction to its next epoch, or after the last one to a new producer id.
     *
     * @param repeatable whether the former epoch may still ask for what has just happened
     * @param ended see {@link KafkaEpoch#ended}
     */
    Transactor raiseEpoch(Transactor producer, boolean repeatable, boolean ended) {
        ClaimTransactionalId claim = producer.claim;
        int epoch = producer.kafka.number();
        Transactor next = producer;
        if (epoch == KafkaEpoch.LAST) {
            markFenced(producer);
            next = new Transactor(
                    new ClaimTransactionalId(claim.transactionalId(), ++counters.lastProducerId, claim.timeoutMillis()),
                    producer.lastUsedMillis);
            next.outcome = producer.outcome;
            add(next);
        }
        next.kafka = new KafkaEpoch(
                epoch == KafkaEpoch.LAST ? 0 : epoch + 1, repeatable ? claim.producerId() : 0, epoch, ended);
        return next;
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
