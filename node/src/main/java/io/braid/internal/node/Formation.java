package io.braid.internal.node;

import io.braid.internal.protocol.message.Identify;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/**
 * Decides from the voters' answers which cluster a node belongs to, so that there is no format step.
 *
 * <p>When no voter has a cluster id, the one with the lowest node id makes one up and the others adopt it. None starts
 * to vote before all have stored it. A voter with an empty folder that meets one that has voted is therefore not late:
 * it has lost its data, and must rejoin, not vote as if it had never promised anything. It can rule that out only when
 * every other voter answers.
 */
final class Formation {
    /** What a node does next. */
    sealed interface Step {}

    /** Ask the voters again. */
    record Wait() implements Step {}

    /** Store this cluster id, and ask again. */
    record Adopt(String clusterId) implements Step {}

    /** Store this cluster id together with the need to rejoin its voters, and ask again. */
    record Rejoin(String clusterId) implements Step {}

    /** Start the roles. */
    record Proceed() implements Step {}

    /** Stop. {@code fault} goes on from "The data folder X". */
    record Refuse(String fault) implements Step {}

    private Formation() {}

    /** {@code answers} are those of the other voters that could be reached. */
    static Step next(Identity self, List<Integer> voterIds, List<Identify.Result> answers, Supplier<String> newId) {
        boolean voter = voterIds.contains(self.nodeId());
        boolean allAnswered = answers.size() == voterIds.size() - (voter ? 1 : 0);
        List<Identify.Result> named =
                answers.stream().filter(answer -> !answer.clusterId().isEmpty()).toList();
        List<Identify.Result> voting =
                answers.stream().filter(Identify.Result::hasVoted).toList();
        if (self.clusterId().isEmpty()) {
            if (voter && !voting.isEmpty()) {
                return new Rejoin(voting.get(0).clusterId());
            }
            if (voter && !allAnswered) {
                return new Wait();
            }
            if (!named.isEmpty()) {
                return new Adopt(named.get(0).clusterId());
            }
            return self.nodeId() == Collections.min(voterIds) ? new Adopt(newId.get()) : new Wait();
        }
        List<Identify.Result> foreign = named.stream()
                .filter(answer -> !answer.clusterId().equals(self.clusterId()))
                .toList();
        if (foreign.size() > voterIds.size() / 2) {
            return new Refuse("was written by cluster " + self.clusterId() + ", but the coordinators belong to cluster "
                    + foreign.get(0).clusterId() + ". Correct data.dir or coordinators.");
        }
        boolean agreed = allAnswered && named.size() == answers.size() && foreign.isEmpty();
        return !voter || self.hasVoted() || agreed || !foreign.containsAll(voting) ? new Proceed() : new Wait();
    }
}
