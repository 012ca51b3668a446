package io.braid.internal.coordinator;

import static java.util.Objects.requireNonNull;

import io.braid.internal.protocol.message.CommitCheckpoint;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.LogPosition;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The virtual logs, in order of id. */
final class Logs {
    private static final Comparator<LogPosition> LOG_ORDER =
            Comparator.comparingLong(LogPosition::segmentId).thenComparingInt(LogPosition::position);

    private final NavigableMap<Integer, Log> byId = new TreeMap<>();
    private final Counters counters;
    private final Nodes nodes;
    private final Segments segments;

    Logs(Counters counters, Nodes nodes, Segments segments) {
        this.counters = counters;
        this.nodes = nodes;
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
    Log in(Slot slot) {
        Node home = nodes.get(slot.brokerId());
        Log log = home.sharedLogs.get(slot);
        if (log == null) {
            counters.lastLogId = Math.incrementExact(counters.lastLogId);
            log = new Log(counters.lastLogId, slot, home, segments);
            log.full = fullness().test(log);
            put(log);
        }
        return log;
    }

    void put(Log log) {
        byId.put(log.id, log);
        log.broker.logs.put(log.id, log);
        log.home.homeLogs.put(log.id, log);
        if (log.slot.isShared()) {
            log.home.sharedLogs.put(log.slot, log);
        }
    }

    void removeUnshared(Log log) {
        byId.remove(log.id);
        log.broker.logs.remove(log.id);
        log.home.homeLogs.remove(log.id);
        segments.dropAll(log);
    }

    /** Spreads the logs of brokers that are down, leaving or draining over the others, as far as there are any. */
    void moveStranded() {
        List<Node> brokers = nodes.takingLogs();
        for (Node node : nodes.all()) {
            if (!node.takesLogs()) {
                for (Log log : List.copyOf(node.logs.values())) {
                    brokers.stream()
                            .filter(broker -> broker.logs.size() < Node.MAX_OWNED_LOGS)
                            .min(Comparator.<Node>comparingInt(broker -> broker.logs.size())
                                    .thenComparing(broker -> !broker.equals(log.home)))
                            .ifPresent(log::moveTo);
                }
            }
        }
        Homes.leaveDraining(nodes);
    }

    Done moveHome(Command.MoveHome command) {
        Log log = owned(command.logId(), command.epoch());
        if (log.home.takesLogs() && !log.broker.equals(log.home)) {
            log.moveTo(log.home);
        }
        return Done.DONE;
    }

    /** Brings {@link Log#full} up to date. Call it when a backup has changed. */
    void refreshFull() {
        Predicate<Log> isFull = fullness();
        for (Log log : byId.values()) {
            if (log.full == isFull.test(log)) {
                continue;
            }
            log.full = !log.full;
            log.broker.watchVersion++;
            if (log.full) {
                log.raiseEpoch();
            } else if (log.open.values().stream()
                    .anyMatch(open -> open.members().stream().anyMatch(member -> member.diskFull))) {
                log.retire();
            }
        }
    }

    /** A log that would lack backups even with the full ones is not full: it can write nothing at all. */
    private Predicate<Log> fullness() {
        int withRoom = nodes.takingReplicas().size();
        int sound = nodes.soundBackups().size();
        return log -> withRoom < log.slot.minReplicas() && sound >= log.slot.minReplicas();
    }

    void dropDraftsOn(Node backup) {
        for (Log log : byId.values()) {
            if (log.draft != null && log.draft.members().contains(backup)) {
                log.dropDraft();
            }
        }
    }

    void retireOpenOn(Node backup) {
        for (Log log : byId.values()) {
            if (log.open.values().stream().anyMatch(open -> open.members().contains(backup))) {
                log.retire();
            }
        }
    }

    /** The logs whose open segments could have more replicas, or more racks. */
    List<Log> poorlySpread() {
        List<Node> backups = nodes.takingReplicas();
        return byId.values().stream()
                .filter(log -> log.couldSpreadBetterOver(backups))
                .toList();
    }

    Done retirePoorlySpread(Command.RetirePoorlySpread command) {
        List<Node> backups = nodes.takingReplicas();
        for (int logId : command.logIds()) {
            Log log = byId.get(logId);
            if (log != null && log.couldSpreadBetterOver(backups)) {
                log.retire();
            }
        }
        return Done.DONE;
    }

    Done commitCheckpoint(CommitCheckpoint request) {
        Log log = owned(request.logId(), request.epoch());
        for (LogPosition place : List.of(request.start(), request.end())) {
            if (place.position() < 0
                    || !(place.equals(LogPosition.START) || segments.mayHaveBeenIn(log, place.segmentId()))) {
                throw new Refused(ErrorCode.INVALID_REQUEST, place + " is not a place in log " + log.id + ".");
            }
        }
        if (LOG_ORDER.compare(request.end(), request.start()) < 0) {
            throw new Refused(ErrorCode.INVALID_REQUEST, "A checkpoint cannot end before it starts.");
        }
        if (LOG_ORDER.compare(request.start(), log.checkpoint) >= 0) {
            log.checkpoint = request.start();
            log.checkpointEnd = request.end();
            log.lanes.forgetUpTo(request.lanesVersion());
        }
        return Done.DONE;
    }
}
