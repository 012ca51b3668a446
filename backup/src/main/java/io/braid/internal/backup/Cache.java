package io.braid.internal.backup;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * Decides which items stay within a budget: those used most recently, and always the last. Any thread may use it.
 *
 * @param <T> an item, known by its identity
 */
final class Cache<T> {
    private final LinkedHashMap<T, Integer> costs = new LinkedHashMap<>(16, 0.75f, true);
    private final long budget;
    private final Consumer<T> evict;
    private long total;

    /** @param evict called without the cache's lock, so it may take the item's */
    Cache(long budget, Consumer<T> evict) {
        this.budget = budget;
        this.evict = evict;
    }

    void use(T item, int cost) {
        List<T> evicted = new ArrayList<>();
        synchronized (this) {
            total += cost - Objects.requireNonNullElse(costs.put(item, cost), 0);
            while (total > budget && costs.size() > 1) {
                T eldest = costs.keySet().iterator().next();
                forget(eldest);
                evicted.add(eldest);
            }
        }
        evicted.forEach(evict);
    }

    synchronized void forget(T item) {
        total -= Objects.requireNonNullElse(costs.remove(item), 0);
    }
}
