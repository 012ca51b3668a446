package io.braid.internal.broker.lane;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.TransactionId;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The open transactions of one log, and every change to its lanes' {@link LaneTransactions}. Chunks, rows and decisions
 * are applied in the order of the log, whether they are new or replayed. Rows only add, so that a replay may end amid
 * the slices of a checkpoint.
 */
public final class OpenTransactions {
    private final Map<TransactionId, OpenTransaction> byId = new LinkedHashMap<>();
    private final List<Consumer<Decision>> listeners = new ArrayList<>();
    private final Budget ranges;

    public OpenTransactions(Budget ranges) {
        this.ranges = ranges;
    }

    public Collection<OpenTransaction> all() {
        return byId.values();
    }

    public @Nullable OpenTransaction find(TransactionId id) {
        return byId.get(id);
    }

    /** The enlisted transaction that has the last chunk of a producer's epoch in the lane, or null. */
    public @Nullable OpenTransaction amid(Lane lane, long producerId, int epoch) {
        ProducerState producer = lane.producer(producerId);
        if (producer == null || producer.epoch() != epoch || lane.transactions == null) {
            return null;
        }
        for (LaneTransactions.Part part : lane.transactions.openParts()) {
            if (part.transaction.producerId() == producerId && part.endOffset == producer.lastOffset() + 1) {
                OpenTransaction transaction = requireNonNull(byId.get(part.transaction));
                return transaction.isEnlisted() ? transaction : null;
            }
        }
        return null;
    }

    /** Where the producer's first undecided transaction begins in the lane, or -1. */
    public long openOffset(Lane lane, long producerId) {
        return lane.transactions == null
                ? -1
                : lane.transactions.openParts().stream()
                        .filter(part -> part.transaction.producerId() == producerId)
                        .mapToLong(part -> part.firstOffset)
                        .min()
                        .orElse(-1);
    }

    /** The transaction, which is opened unless it is open. */
    public OpenTransaction open(TransactionId id) {
        return byId.computeIfAbsent(id, OpenTransaction::new);
    }

    /** {@code listener} hears of each decision that ends an open transaction, after the lanes have it. */
    public void onDecided(Consumer<Decision> listener) {
        listeners.add(listener);
    }

    /** Whether the lane may take a chunk of the transaction. */
    public boolean hasRoomFor(TransactionId id, Lane lane) {
        OpenTransaction transaction = byId.get(id);
        return ranges.hasRoom(1) || (transaction != null && transaction.parts.containsKey(lane.id()));
    }

    /** In the log, {@link Decision.Outcome#FORGOTTEN} stands for a decision that was lost. */
    public void apply(Decision decision) {
        OpenTransaction transaction = byId.remove(decision.transaction());
        if (transaction == null) {
            return;
        }
        transaction.decision = decision;
        Decision.Outcome outcome = decision.outcome();
        long mark = outcome == Decision.Outcome.FORGOTTEN ? TransactionRow.LOST : TransactionRow.ABORTED;
        for (LaneTransactions.Part part : transaction.parts.values()) {
            change(part.lane, state -> {
                state.remove(part);
                if (outcome != Decision.Outcome.COMMITTED) {
                    state.addAborted(part.toRow(mark));
                }
            });
            part.lane.wakeWatchers();
        }
        listeners.forEach(listener -> listener.accept(decision));
    }

    void add(Lane lane, TransactionId id, long firstOffset, long endOffset) {
        OpenTransaction transaction = open(id);
        LaneTransactions.Part part = transaction.parts.get(lane.id());
        if (part == null) {
            LaneTransactions.Part added = new LaneTransactions.Part(lane, id);
            transaction.parts.put(lane.id(), added);
            change(lane, state -> state.add(added));
            part = added;
        }
        requireNonNull(lane.transactions).extend(part, firstOffset, endOffset);
    }

    void load(Lane lane, TransactionRow row) {
        if (row.number() > 0) {
            add(lane, new TransactionId(row.producerId(), row.number()), row.firstOffset(), row.endOffset());
        } else {
            change(lane, state -> state.addAborted(row));
        }
    }

    void save(Lane lane, List<TransactionRow> rows) {
        if (lane.transactions != null) {
            lane.transactions.save(rows);
        }
    }

    /** Forgets the aborted ranges that the lane's start has passed. */
    public void onStartRaised(Lane lane) {
        if (lane.hasAborted()) {
            change(lane, state -> state.forgetBefore(lane.startOffset()));
        }
    }

    void discard(Lane lane) {
        LaneTransactions state = lane.transactions;
        if (state != null) {
            state.openParts()
                    .forEach(part ->
                            requireNonNull(byId.get(part.transaction)).parts.remove(lane.id()));
            ranges.add(-state.size());
            lane.transactions = null;
        }
    }

    private void change(Lane lane, Consumer<LaneTransactions> change) {
        LaneTransactions state = lane.transactions == null ? new LaneTransactions() : lane.transactions;
        int before = state.size();
        change.accept(state);
        ranges.add((long) state.size() - before);
        lane.transactions = state.size() == 0 ? null : state;
    }
}
