package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AdvanceLog;
import io.braid.internal.protocol.message.Role;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.random.RandomGenerator;

/** Chooses the backups of new virtual segments. Load is the number of open replicas. */
final class BackupPlacement {
    /** How far chance moves a score, so that concurrent requests do not all choose alike. */
    private static final double JITTER = 0.25;

    private final Nodes nodes;
    private final Liveness liveness;
    private final RandomGenerator random;

    private static final class Candidate {
        final Node backup;
        final boolean down;
        final boolean avoided;
        int load;
        double score;

        Candidate(Node backup, boolean down, boolean avoided) {
            this.backup = backup;
            this.down = down;
            this.avoided = avoided;
            this.load = backup.openReplicas;
        }
    }

    BackupPlacement(Nodes nodes, Liveness liveness, RandomGenerator random) {
        this.nodes = nodes;
        this.liveness = liveness;
        this.random = random;
    }

    /** A placement for each wanted segment, or none when there are too few backups. */
    List<Command.Placement> plan(Log log, AdvanceLog request) {
        List<Candidate> candidates = new ArrayList<>();
        for (Node backup : nodes.withRole(Role.BACKUP)) {
            boolean avoided = Arrays.stream(request.avoid()).anyMatch(nodeId -> nodeId == backup.id());
            candidates.add(new Candidate(backup, !liveness.mayBeUp(backup), avoided));
        }
        List<Command.Placement> placements = new ArrayList<>();
        while (placements.size() < request.wanted() && candidates.size() >= log.slot.replicas()) {
            placements.add(choose(log, new ArrayList<>(candidates)));
        }
        return placements;
    }

    private Command.Placement choose(Log log, List<Candidate> candidates) {
        for (Candidate candidate : candidates) {
            double freeBytes = Math.max(1, liveness.freeBytes(candidate.backup));
            candidate.score = (1 + candidate.load) / freeBytes * (1 + random.nextDouble(JITTER));
        }
        int brokerId = log.broker.id();
        Set<String> usedRacks = new HashSet<>();
        Comparator<Candidate> bestFirst = Comparator.<Candidate, Boolean>comparing(candidate -> candidate.down)
                .thenComparing(candidate -> candidate.avoided)
                .thenComparing(candidate -> candidate.backup.id() != brokerId)
                .thenComparing(candidate -> usedRacks.contains(candidate.backup.registration.rack()))
                .thenComparingDouble(candidate -> candidate.score);
        int[] backupIds = new int[log.slot.replicas()];
        for (int i = 0; i < backupIds.length; i++) {
            Candidate best = Collections.min(candidates, bestFirst);
            candidates.remove(best);
            best.load++;
            backupIds[i] = best.backup.id();
            if (!best.backup.registration.rack().isEmpty()) {
                usedRacks.add(best.backup.registration.rack());
            }
            if (backupIds[i] == brokerId) {
                backupIds[i] = backupIds[0];
                backupIds[0] = brokerId;
            }
        }
        return new Command.Placement(backupIds);
    }
}
