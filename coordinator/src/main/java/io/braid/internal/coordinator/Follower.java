package io.braid.internal.coordinator;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Watches the other voters while this one does not lead, so that a dead leader is replaced at once. */
final class Follower {
    private final CoordinatorConfig config;
    private final Peers peers;
    private final Consensus consensus;
    private final Map<Integer, Watched> voters = new TreeMap<>();

    /** A voter is reported once each time it goes, so one whose port cannot be reached sets off no elections. */
    private final Set<Integer> answering = new HashSet<>();

    private record Watched(Run run, Prober prober) {}

    Follower(CoordinatorConfig config, Peers peers, Consensus consensus) {
        this.config = config;
        this.peers = peers;
        this.consensus = consensus;
    }

    /** Call it after every change of the state. */
    void watch(Nodes nodes) {
        for (int voterId : config.voterIds()) {
            if (voterId != config.nodeId() && nodes.contains(voterId)) {
                watch(nodes.get(voterId));
            }
        }
    }

    void stop() {
        voters.values().forEach(watched -> watched.prober().close());
        voters.clear();
        answering.clear();
    }

    private void watch(Node voter) {
        Watched watched = voters.get(voter.id());
        if (watched != null) {
            if (watched.run().equals(voter.run())) {
                return;
            }
            watched.prober().close();
        }
        Prober prober = peers.probe(voter, false, () -> answering.add(voter.id()), () -> {
            if (answering.remove(voter.id())) {
                consensus.onVoterGone(voter.id());
            }
        });
        voters.put(voter.id(), new Watched(voter.run(), prober));
    }
}
