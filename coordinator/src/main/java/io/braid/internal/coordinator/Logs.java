package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.CommitCheckpoint;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.LogPosition;
import java.util.Collection;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The virtual logs, in order of id. */
final class Logs {
    private static final Comparator<LogPosition> LOG_ORDER =
            Comparator.comparingLong(LogPosition::segmentId).thenComparingInt(LogPosition::position);

    private final NavigableMap<Integer, Log> byId = new TreeMap<>();
    private final Counters counters;
    private final Segments segments;

    Logs(Counters counters, Segments segments) {
        this.counters = counters;
        this.segments = segments;
    }

    Collection<Log> all() {
        return byId.values();
    }

    @Nullable
    Log find(int logId) {
        return byId.get(logId);
    }

    Log get(int logId) {
        return requireNonNull(byId.get(logId));
    }

    /** Throws {@link Refused} unless the log exists and has {@code epoch}. */
    Log owned(int logId, int epoch) {
        Log log = byId.get(logId);
        if (log == null) {
            throw new Refused(ErrorCode.FENCED, "There is no log " + logId + ".");
        }
        if (log.epoch != epoch) {
            throw new Refused(ErrorCode.FENCED, "Log " + logId + " has epoch " + log.epoch + ", not " + epoch + ".");
        }
        return log;
    }

    /** The shared log in {@code slot}, which is created if need be, or else a new unshared one. */
    Log in(Slot slot, Node broker) {
        Log log = broker.sharedLogs.get(slot);
        if (log == null) {
            counters.lastLogId = Math.incrementExact(counters.lastLogId);
            log = new Log(counters.lastLogId, slot, broker);
            put(log);
        }
        return log;
    }

    void put(Log log) {
        byId.put(log.id, log);
        log.broker.logs.put(log.id, log);
        if (log.slot.isShared()) {
            log.broker.sharedLogs.put(log.slot, log);
        }
    }

    void removeUnshared(Log log) {
        byId.remove(log.id);
        log.broker.logs.remove(log.id);
        segments.dropAll(log);
    }

    Done commitCheckpoint(CommitCheckpoint request) {
        Log log = owned(request.logId(), request.epoch());
        LogPosition start = request.start();
        if (start.position() < 0
                || !(start.equals(LogPosition.START) || segments.mayHaveBeenIn(log, start.segmentId()))) {
            throw new Refused(ErrorCode.INVALID_REQUEST, start + " is not a place in log " + log.id + ".");
        }
        if (LOG_ORDER.compare(start, log.checkpoint) >= 0) {
            log.checkpoint = start;
            log.lanes.forgetRemovalsUpTo(request.lanesVersion());
        }
        return Done.DONE;
    }
}
