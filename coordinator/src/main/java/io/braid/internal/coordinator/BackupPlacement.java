package io.braid.internal.coordinator;

import io.braid.internal.protocol.Units;
import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.random.RandomGenerator;

/** Chooses the backups of new virtual segments. Load is the number of open replicas. */
final class BackupPlacement {
    /** How far chance moves a score, so that concurrent requests do not all choose alike. */
    private static final double JITTER = 0.25;

    /** More than a recovery can need, even if it is turned away by some. */
    private static final int MAX_RANKED = 32;

    /** How much of the others' free space a drain may take. The rest is for their reserves and for new writes. */
    private static final double DRAIN_SHARE = 0.75;

    private final Nodes nodes;
    private final Liveness liveness;
    private final Avoidance avoidance;
    private final RandomGenerator random;

    private static final class Candidate {
        final Node backup;
        int load;
        double score;

        Candidate(Node backup) {
            this.backup = backup;
            this.load = backup.openReplicas;
        }
    }

    BackupPlacement(Nodes nodes, Liveness liveness, Avoidance avoidance, RandomGenerator random) {
        this.avoidance = avoidance;
        this.nodes = nodes;
        this.liveness = liveness;
        this.random = random;
    }

    /** A placement for each wanted segment, or none when there are too few backups. */
    List<Command.Placement> plan(Log log, AdvanceLog request) {
        return plan(log, request.wanted(), request.avoid(), log.full);
    }

    /** The backups for a draft, or none. It replaces older copies, so it waits for a node that is away for a moment. */
    int[] planDraft(Log log) {
        List<Command.Placement> placements = plan(log, 1, new int[0], true);
        int[] backupIds = placements.isEmpty() ? new int[0] : placements.get(0).backupIds();
        long expected = nodes.staying(Role.BACKUP).stream()
                .filter(backup -> !backup.diskFull && !backup.diskFailing && !liveness.isAbsent(backup))
                .count();
        return log.full || backupIds.length >= Math.min(log.slot.replicas(), expected) ? backupIds : new int[0];
    }

    /** Full disks only make up min-replicas: a reserve that took every draft would run out, and stop all cleaning. */
    private List<Command.Placement> plan(Log log, int wanted, int[] avoid, boolean mayUseReserves) {
        List<Node> backups = mayUseReserves ? nodes.soundBackups() : nodes.takingReplicas();
        List<Candidate> candidates = new ArrayList<>();
        List<Node> full = new ArrayList<>();
        List<Node> avoided = new ArrayList<>();
        List<Node> avoidedEarlier = new ArrayList<>();
        for (Node backup : backups) {
            if (Arrays.stream(avoid).anyMatch(nodeId -> nodeId == backup.id())) {
                avoided.add(backup);
            } else if (backup.diskFull) {
                full.add(backup);
            } else if (avoidance.avoids(log.broker, backup)) {
                avoidedEarlier.add(backup);
            } else {
                candidates.add(new Candidate(backup));
            }
        }
        List<Command.Placement> placements = new ArrayList<>();
        while (placements.size() < wanted && backups.size() >= log.slot.minReplicas()) {
            List<Node> chosen = choose(log, candidates, List.of(), log.slot.replicas());
            fillUp(log, chosen, avoidedEarlier);
            fillUp(log, chosen, full);
            fillUp(log, chosen, avoided);
            chosen.sort(Comparator.comparing(backup -> !backup.equals(log.broker)));
            placements.add(new Command.Placement(Nodes.ids(chosen)));
        }
        return placements;
    }

    /** Refuses a drain that would fill the other disks. The replicas of a node that is down are copied anyway. */
    void requireRoomWithout(Node node) {
        long bytes = node.segments.values().stream()
                .mapToLong(segment -> Math.max(0, segment.length()))
                .sum();
        long freeBytes = nodes.staying(Role.BACKUP).stream()
                .filter(backup -> !backup.equals(node))
                .mapToLong(liveness::freeBytes)
                .sum();
        if (!node.down && !node.draining && freeBytes > 0 && bytes > DRAIN_SHARE * freeBytes) {
            throw new Refused(
                    ErrorCode.NOT_ENOUGH_BACKUPS,
                    "Node " + node.id() + " cannot be drained: its " + Units.formatBytes(bytes)
                            + " of replicas would fill the other backups, which have " + Units.formatBytes(freeBytes)
                            + " free. Add a node, or delete data first.");
        }
    }

    /** The backups that could take a replica of the log's tail, the best first and full disks last. */
    int[] rank(Log log) {
        List<Node> present = log.open.isEmpty()
                ? List.of()
                : Nodes.up(log.open.firstEntry().getValue().members());
        List<Candidate> candidates =
                nodes.soundBackups().stream().map(Candidate::new).toList();
        return Nodes.ids(choose(log, candidates, present, MAX_RANKED));
    }

    /**
     * Adds last resorts up to min-replicas, by chance: any order of merit might pick the same broken one every time.
     */
    private void fillUp(Log log, List<Node> chosen, List<Node> lastResorts) {
        List<Node> left = new ArrayList<>(lastResorts);
        while (chosen.size() < log.slot.minReplicas() && !left.isEmpty()) {
            chosen.add(left.remove(random.nextInt(left.size())));
        }
    }

    private List<Node> choose(Log log, List<Candidate> candidates, List<Node> present, int count) {
        for (Candidate candidate : candidates) {
            double freeBytes = Math.max(1, liveness.freeBytes(candidate.backup));
            candidate.score = (1 + candidate.load) / freeBytes * (1 + random.nextDouble(JITTER));
        }
        List<Node> chosen = new ArrayList<>();
        Comparator<Candidate> bestFirst = Comparator.<Candidate, Boolean>comparing(
                        candidate -> candidate.backup.diskFull)
                .thenComparing(candidate ->
                        Racks.isShared(candidate.backup, present) || Racks.isShared(candidate.backup, chosen))
                .thenComparing(candidate -> !candidate.backup.equals(log.broker))
                .thenComparingDouble(candidate -> candidate.score);
        List<Candidate> left = new ArrayList<>(candidates);
        while (chosen.size() < count && !left.isEmpty()) {
            Candidate best = Collections.min(left, bestFirst);
            left.remove(best);
            best.load++;
            chosen.add(best.backup);
        }
        return chosen;
    }
}
