package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.TransactionId;
import java.util.Set;
import java.util.TreeSet;

/** A transaction that is open or prepared. */
final class Transaction {
    final TransactionId id;
    final String transactionalId;
    final long beganMillis;
    final Set<Integer> logIds = new TreeSet<>();

    /** Those that a Kafka producer has added. */
    final Set<Long> laneIds = new TreeSet<>();

    /** Above 0 once it is prepared. */
    long serial;

    String note = "";

    record Row(
            TransactionId id,
            String transactionalId,
            long beganMillis,
            int[] logIds,
            long serial,
            String note,
            long[] laneIds) {}

    Transaction(TransactionId id, String transactionalId, long beganMillis) {
        this.id = id;
        this.transactionalId = transactionalId;
        this.beganMillis = beganMillis;
    }

    long ageMillis(long nowMillis) {
        return Math.max(0, nowMillis - beganMillis);
    }

    Row toRow() {
        return new Row(
                id,
                transactionalId,
                beganMillis,
                logIds.stream().mapToInt(Integer::intValue).toArray(),
                serial,
                note,
                laneIds.stream().mapToLong(Long::longValue).toArray());
    }
}
