package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.TransactionId;
import io.braid.internal.protocol.message.WatchDecisions;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What one log has yet to hear or to confirm of the transactions in which it is enlisted. */
final class LogDecisions {
    private static final int PAGE_DECISIONS = 4096;

    private final NavigableMap<Long, Row> byVersion = new TreeMap<>();
    private final Map<TransactionId, Row> byTransaction = new HashMap<>();

    /** How many of its transactions are open or prepared. */
    int undecided;

    record Row(int logId, long version, Decision decision) {}

    void add(Row row) {
        byVersion.put(row.version(), row);
        byTransaction.put(row.decision().transaction(), row);
    }

    @Nullable
    Decision find(TransactionId transaction) {
        Row row = byTransaction.get(transaction);
        return row == null ? null : row.decision();
    }

    /** That of the decision, or 0 when the log has none to confirm. */
    long versionOf(TransactionId transaction) {
        Row row = byTransaction.get(transaction);
        return row == null ? 0 : row.version();
    }

    Collection<Row> rows() {
        return byVersion.values();
    }

    boolean hasAfter(long version) {
        return byVersion.higherKey(version) != null;
    }

    WatchDecisions.Result pageAfter(long version) {
        List<Row> page = byVersion.tailMap(version, false).values().stream()
                .limit(PAGE_DECISIONS)
                .toList();
        long reached = page.isEmpty() ? version : page.get(page.size() - 1).version();
        return new WatchDecisions.Result(
                page.stream().map(Row::decision).toList(), reached, undecided > 0 || hasAfter(reached));
    }

    Done confirm(long version) {
        Map<Long, Row> confirmed = byVersion.headMap(version, true);
        confirmed.values().forEach(row -> byTransaction.remove(row.decision().transaction()));
        confirmed.clear();
        return Done.DONE;
    }
}
