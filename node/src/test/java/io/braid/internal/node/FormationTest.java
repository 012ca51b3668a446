package io.braid.internal.node;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.Identify;
import java.util.List;
import org.junit.jupiter.api.Test;

class FormationTest {
    private static final List<Integer> VOTERS = List.of(0, 1, 2);

    @Test
    void theFirstVoterNamesANewClusterOnlyWhenNoOtherVoterHasOne() {
        assertThat(next(node(0, ""), fresh(1), fresh(2))).isEqualTo(new Formation.Adopt("new"));
        assertThat(next(node(0, ""), fresh(1))).isEqualTo(new Formation.Wait());
        assertThat(next(node(1, ""), fresh(0), fresh(2))).isEqualTo(new Formation.Wait());
        assertThat(next(node(0, ""), named(1, "a"), fresh(2))).isEqualTo(new Formation.Adopt("a"));
    }

    @Test
    void nobodyVotesBeforeEveryVoterHasTheClusterId() {
        assertThat(next(node(0, "a"), named(1, "a"), fresh(2))).isEqualTo(new Formation.Wait());
        assertThat(next(node(0, "a"), named(1, "a"))).isEqualTo(new Formation.Wait());
        assertThat(next(node(0, "a"), named(1, "a"), named(2, "a"))).isEqualTo(new Formation.Proceed());
        assertThat(next(node(0, "a"), voting(1, "a"))).isEqualTo(new Formation.Proceed());
    }

    @Test
    void aRestartedVoterNeedsNobodysAnswer() {
        assertThat(next(node(0, "a").votingWith("group"))).isEqualTo(new Formation.Proceed());
    }

    @Test
    void aVoterThatLostItsFolderNeitherVotesNorFoundsAnotherCluster() {
        assertThat(next(node(0, ""), voting(1, "a"), fresh(2))).isEqualTo(new Formation.Rejoin("a"));
        assertThat(next(node(0, ""), voting(1, "a"))).isEqualTo(new Formation.Rejoin("a"));
        assertThat(next(node(0, ""), named(1, "a"))).isEqualTo(new Formation.Wait());
        assertThat(next(node(0, "a").rejoining())).isEqualTo(new Formation.Proceed());
        assertThat(next(node(3, ""), voting(1, "a"))).isEqualTo(new Formation.Adopt("a"));
    }

    @Test
    void theMajorityOfVotersDecidesWhoseFolderIsForeign() {
        Identity voter = node(0, "a").votingWith("group");
        assertThat(next(voter, voting(1, "b"), voting(2, "a"))).isEqualTo(new Formation.Proceed());
        assertThat(next(voter, voting(1, "b"), voting(2, "b"))).isInstanceOf(Formation.Refuse.class);
    }

    private static Formation.Step next(Identity self, Identify.Result... answers) {
        return Formation.next(self, VOTERS, List.of(answers), () -> "new");
    }

    private static Identity node(int nodeId, String clusterId) {
        return new Identity(nodeId, "directory", clusterId, "");
    }

    private static Identify.Result fresh(int nodeId) {
        return named(nodeId, "");
    }

    private static Identify.Result named(int nodeId, String clusterId) {
        return new Identify.Result(clusterId, nodeId, false);
    }

    private static Identify.Result voting(int nodeId, String clusterId) {
        return new Identify.Result(clusterId, nodeId, true);
    }
}
