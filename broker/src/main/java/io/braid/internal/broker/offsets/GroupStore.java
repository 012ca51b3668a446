package io.braid.internal.broker.offsets;

import io.braid.internal.broker.lane.Budget;
import io.braid.internal.broker.lane.OpenTransactions;
import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.TransactionId;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * The consumer groups of one log. They change only by applying the log's entries in order, be those new or replayed.
 * One that has no member, note, offset or undecided transaction does not exist.
 */
public final class GroupStore {
    private static final StoredGroup NOTHING = new StoredGroup("");

    private final NavigableMap<String, StoredGroup> byName = new TreeMap<>();
    private final Map<TransactionId, Set<String>> namesByTransaction = new HashMap<>();
    private final OpenTransactions transactions;
    private final Budget budget;
    private Consumer<String> onDecided = name -> {};
    private boolean used;

    public GroupStore(OpenTransactions transactions, Budget budget) {
        this.transactions = transactions;
        this.budget = budget;
        transactions.onDecided(this::apply);
    }

    /** Whether the log has any entry of a consumer group since its checkpoint. */
    public boolean isUsed() {
        return used;
    }

    public NavigableSet<String> names() {
        return byName.navigableKeySet();
    }

    /** The consumer group as it is now, which is empty when it does not exist. */
    public StoredGroup get(String name) {
        return byName.getOrDefault(name, NOTHING);
    }

    /** {@code listener} hears the name of each consumer group in which a transaction has ended. */
    public void onDecided(Consumer<String> listener) {
        onDecided = listener;
    }

    public void apply(GroupChange change) {
        used = true;
        if (change.kind() == GroupChange.Kind.PENDING) {
            transactions.open(change.transaction());
            namesByTransaction
                    .computeIfAbsent(change.transaction(), id -> new TreeSet<>())
                    .add(change.consumerGroup());
        }
        change(change.consumerGroup(), group -> group.apply(change));
    }

    public void clear() {
        byName.values().forEach(group -> budget.add(-group.rows()));
        byName.clear();
    }

    private void apply(Decision decision) {
        for (String name :
                Objects.requireNonNullElse(namesByTransaction.remove(decision.transaction()), Set.<String>of())) {
            change(name, group -> group.apply(decision));
            onDecided.accept(name);
        }
    }

    private void change(String name, Consumer<StoredGroup> change) {
        StoredGroup group = byName.computeIfAbsent(name, StoredGroup::new);
        long before = group.rows();
        change.accept(group);
        long after = group.rows();
        budget.add(after - before);
        if (after == 0) {
            byName.remove(name);
        }
    }
}
