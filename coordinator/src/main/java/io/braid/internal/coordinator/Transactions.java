package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.DecidePrepared;
import io.braid.internal.protocol.message.Decision;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.TransactionId;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * The undecided transactions, and the decisions on them. A decision is kept only until each enlisted log has confirmed
 * it. Of prepared ones the aborts are remembered too, so any other serial that is no longer here was committed.
 */
final class Transactions {
    static final int MAX_PREPARED = 100_000;
    static final int REMEMBERED_ABORTS = 100_000;

    /** That Kafka producers have added to all open transactions together. */
    static final int MAX_LANES = 1_000_000;

    private final Logs logs;
    private final NavigableMap<TransactionId, Transaction> undecided =
            new TreeMap<>(Comparator.comparingLong(TransactionId::producerId).thenComparingLong(TransactionId::number));
    private final Map<Long, Transaction> prepared = new HashMap<>();
    private final NavigableSet<Long> abortedSerials = new TreeSet<>();
    private long lastSerial;
    private long lastVersion;
    private int lanes;

    /** Aborts up to this serial may have been forgotten. */
    private long forgottenSerial;

    /** All but the transactions themselves. */
    record Row(long lastSerial, long lastVersion, long forgottenSerial, long[] abortedSerials) {}

    Transactions(Logs logs) {
        this.logs = logs;
    }

    NavigableMap<TransactionId, Transaction> undecided() {
        return Collections.unmodifiableNavigableMap(undecided);
    }

    /** Rises with each decision. */
    long version() {
        return lastVersion;
    }

    Transaction open(TransactionId id, String transactionalId, long nowMillis) {
        Transaction transaction = new Transaction(id, transactionalId, nowMillis);
        undecided.put(id, transaction);
        return transaction;
    }

    void enlist(Transaction transaction, Log log) {
        if (transaction.logIds.add(log.id)) {
            log.decisions.undecided++;
        }
    }

    void requireRoomForLanes(long count) {
        if (lanes + count > MAX_LANES) {
            throw new Refused(
                    ErrorCode.LIMIT_EXCEEDED,
                    "Open transactions may have " + MAX_LANES + " partitions in all. Commit sooner.");
        }
    }

    void addLanes(Transaction transaction, long[] laneIds) {
        lanes -= transaction.laneIds.size();
        Arrays.stream(laneIds).forEach(transaction.laneIds::add);
        lanes += transaction.laneIds.size();
    }

    /** The transactional id, or empty once it is decided. */
    String holderOfPrepared(long serial) {
        if (serial < 1 || serial > lastSerial) {
            throw neverPrepared();
        }
        Transaction transaction = prepared.get(serial);
        return transaction == null ? "" : transaction.transactionalId;
    }

    private static Refused neverPrepared() {
        return new Refused(ErrorCode.INVALID_REQUEST, "No transaction was ever prepared with that token.");
    }

    void requireRoomToPrepare() {
        if (prepared.size() >= MAX_PREPARED) {
            throw new Refused(
                    ErrorCode.LIMIT_EXCEEDED,
                    "A cluster may have " + MAX_PREPARED + " prepared transactions. Commit or abort some.");
        }
    }

    void prepare(Transaction transaction, String note) {
        transaction.serial = ++lastSerial;
        transaction.note = note;
        prepared.put(transaction.serial, transaction);
    }

    void decide(Transaction transaction, Decision.Outcome outcome) {
        undecided.remove(transaction.id);
        lanes -= transaction.laneIds.size();
        if (prepared.remove(transaction.serial) != null && outcome != Decision.Outcome.COMMITTED) {
            abortedSerials.add(transaction.serial);
            if (abortedSerials.size() > REMEMBERED_ABORTS) {
                forgottenSerial = Math.max(forgottenSerial, requireNonNull(abortedSerials.pollFirst()));
            }
        }
        lastVersion++;
        for (int logId : transaction.logIds) {
            Log log = logs.find(logId);
            if (log != null) {
                log.decisions.undecided--;
                log.decisions.add(new LogDecisions.Row(logId, lastVersion, new Decision(transaction.id, outcome)));
            }
        }
    }

    Done decide(DecidePrepared request) {
        long serial = request.serial();
        Transaction transaction = prepared.get(serial);
        if (transaction != null) {
            decide(transaction, request.commit() ? Decision.Outcome.COMMITTED : Decision.Outcome.ABORTED);
        } else if (abortedSerials.contains(serial)) {
            if (request.commit()) {
                throw new Refused(
                        ErrorCode.TRANSACTION_ABORTED, "The transaction cannot be committed: it was aborted.");
            }
        } else if (serial < 1 || serial > lastSerial) {
            throw neverPrepared();
        } else if (serial <= forgottenSerial) {
            throw new Refused(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The transaction was decided, but which way is no longer known: " + REMEMBERED_ABORTS
                            + " later prepared ones have been aborted.");
        } else if (!request.commit()) {
            throw new Refused(ErrorCode.TRANSACTION_COMMITTED, "The transaction cannot be aborted: it was committed.");
        }
        return Done.DONE;
    }

    Row toRow() {
        return new Row(
                lastSerial,
                lastVersion,
                forgottenSerial,
                abortedSerials.stream().mapToLong(Long::longValue).toArray());
    }

    void load(Row row) {
        lastSerial = row.lastSerial();
        lastVersion = row.lastVersion();
        forgottenSerial = row.forgottenSerial();
        Arrays.stream(row.abortedSerials()).forEach(abortedSerials::add);
    }

    Transaction load(Transaction.Row row) {
        Transaction transaction = open(row.id(), row.transactionalId(), row.beganMillis());
        transaction.serial = row.serial();
        transaction.note = row.note();
        addLanes(transaction, row.laneIds());
        if (row.serial() > 0) {
            prepared.put(row.serial(), transaction);
        }
        for (int logId : row.logIds()) {
            transaction.logIds.add(logId);
            Log log = logs.find(logId);
            if (log != null) {
                log.decisions.undecided++;
            }
        }
        return transaction;
    }
}
