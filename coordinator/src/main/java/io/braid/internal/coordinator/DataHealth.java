package io.braid.internal.coordinator;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Says in sentences which logs and segments have fewer copies than they should. */
final class DataHealth {
    private static final String WAY_OUT =
            " Bring back a node or disk that has them, or give them up with `braid cluster accept-loss`.";

    private final ClusterState state;
    private final Repair repair;

    DataHealth(ClusterState state, Repair repair) {
        this.state = state;
        this.repair = repair;
    }

    List<String> problems() {
        List<String> problems = new ArrayList<>();
        int backups = state.nodes.takingReplicas().size();
        findLogs(
                log -> log.full,
                logs -> "Writes to " + logs + " are refused: fewer than min-replicas backups have room."
                        + " Delete or trim streams, shorten their retention, or add disk space.",
                problems);
        findLogs(
                log -> backups < log.slot.minReplicas() && !log.full,
                logs -> "Writes to " + logs + " are refused: only " + Words.count(backups, "backup")
                        + " can take replicas, which is below min-replicas. Start the others, or check their disks.",
                problems);
        findLogs(
                log -> backups >= log.slot.minReplicas()
                        && log.open.values().stream()
                                .anyMatch(open -> Nodes.up(open.members()).size() < log.slot.replicas()),
                logs -> "Writes to " + logs + " get fewer copies than their streams ask for.",
                problems);
        findLogs(
                log -> log.open.floorKey(log.retireThrough) != null,
                logs -> "Open segments of " + logs + " are waiting to be replaced.",
                problems);
        findLogs(
                log -> log.open.values().stream()
                        .anyMatch(open -> !open.members().isEmpty() && open.isUpOnlyOn(List.of())),
                logs -> "Open segments of " + logs + " have no readable copy." + WAY_OUT,
                problems);
        findShortSegments(problems);
        return problems;
    }

    List<String> notices() {
        return state.logs.all().stream()
                .filter(log -> log.losses.count() > 0)
                .map(log -> "Log " + log.id + " may have lost records " + Words.count(log.losses.count(), "time")
                        + ". Its lanes skip the offsets that those may have had.")
                .toList();
    }

    private void findLogs(Predicate<Log> ailing, UnaryOperator<String> sentence, List<String> problems) {
        List<Integer> logIds =
                state.logs.all().stream().filter(ailing).map(log -> log.id).toList();
        if (!logIds.isEmpty()) {
            problems.add(sentence.apply(Words.logs(logIds)));
        }
    }

    private void findShortSegments(List<String> problems) {
        if (repair.isExamining()) {
            problems.add(Repair.EXAMINING);
        }
        List<Segment> segments = repair.shortSegments();
        List<Segment> lost = segments.stream()
                .filter(segment -> segment.isLink() && repair.lossOf(segment) != null)
                .toList();
        if (lost.size() < segments.size()) {
            problems.add("There are too few verified copies of "
                    + Words.count(segments.size() - lost.size(), "sealed segment") + ".");
        }
        List<String> failures = repair.lastingFailures();
        if (!failures.isEmpty()) {
            problems.add("Repair keeps failing for " + Words.count(failures.size(), "sealed segment") + ". "
                    + failures.get(0));
        }
        if (!lost.isEmpty()) {
            Set<Integer> logIds = new TreeSet<>();
            lost.forEach(segment -> logIds.add(segment.log().id));
            problems.add("There is no readable copy of " + Words.count(lost.size(), "sealed segment") + " of "
                    + Words.logs(logIds) + "." + WAY_OUT);
        }
    }
}
