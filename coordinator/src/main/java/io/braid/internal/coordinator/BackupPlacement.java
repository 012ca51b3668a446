package io.braid.internal.coordinator;

import io.braid.internal.protocol.message.AdvanceLog;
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

    private final Nodes nodes;
    private final Liveness liveness;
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

    BackupPlacement(Nodes nodes, Liveness liveness, RandomGenerator random) {
        this.nodes = nodes;
        this.liveness = liveness;
        this.random = random;
    }

    /** A placement for each wanted segment, or none when there are too few backups. */
    List<Command.Placement> plan(Log log, AdvanceLog request) {
        List<Candidate> candidates = new ArrayList<>();
        List<Node> avoided = new ArrayList<>();
        for (Node backup : nodes.takingReplicas()) {
            if (Arrays.stream(request.avoid()).anyMatch(nodeId -> nodeId == backup.id())) {
                avoided.add(backup);
            } else {
                candidates.add(new Candidate(backup));
            }
        }
        List<Command.Placement> placements = new ArrayList<>();
        while (placements.size() < request.wanted() && candidates.size() + avoided.size() >= log.slot.minReplicas()) {
            List<Node> chosen = choose(log, candidates, List.of(), log.slot.replicas());
            // Any order of merit might pick the same broken one every time.
            List<Node> lastResorts = new ArrayList<>(avoided);
            while (chosen.size() < log.slot.minReplicas()) {
                chosen.add(lastResorts.remove(random.nextInt(lastResorts.size())));
            }
            chosen.sort(Comparator.comparing(backup -> !backup.equals(log.broker)));
            placements.add(new Command.Placement(Nodes.ids(chosen)));
        }
        return placements;
    }

    /** The backups that could take a replica of the log's tail, the best first. */
    int[] rank(Log log) {
        List<Node> present = log.open.isEmpty()
                ? List.of()
                : Nodes.up(log.open.firstEntry().getValue().members());
        List<Candidate> candidates =
                nodes.takingReplicas().stream().map(Candidate::new).toList();
        return Nodes.ids(choose(log, candidates, present, MAX_RANKED));
    }

    private List<Node> choose(Log log, List<Candidate> candidates, List<Node> present, int count) {
        for (Candidate candidate : candidates) {
            double freeBytes = Math.max(1, liveness.freeBytes(candidate.backup));
            candidate.score = (1 + candidate.load) / freeBytes * (1 + random.nextDouble(JITTER));
        }
        List<Node> chosen = new ArrayList<>();
        Comparator<Candidate> bestFirst = Comparator.<Candidate, Boolean>comparing(candidate ->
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
