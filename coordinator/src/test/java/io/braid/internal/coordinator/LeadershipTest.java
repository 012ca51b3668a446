package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.lookup;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.LookupStreams;
import io.braid.internal.protocol.message.NewProducer;
import io.braid.internal.protocol.sim.Outcome;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LeadershipTest {
    @Test
    void aFollowerDoesNothing() {
        SimGroup group = threeVoters(1);
        Coordinator follower = group.voter((group.leaderId() + 1) % 3);

        assertThat(Outcome.of(follower, create("s")).failure().error()).isEqualTo(ErrorCode.NOT_LEADER);
        assertThat(group.ask(lookup("s")).streams()).isEmpty();
    }

    @Test
    void aDeposedLeaderNeverDeniesAStreamThatExists() {
        int askedWhileUnaware = 0;
        for (int seed = 0; seed < 30; seed++) {
            SimGroup group = threeVoters(seed);
            int deposed = group.leaderId();
            group.consensus.setIsolated(deposed, true);
            group.consensus.deposeLeader();
            group.ask(create("s"));

            Outcome<LookupStreams.Result> stale = Outcome.of(group.voter(deposed), lookup("s"));
            askedWhileUnaware += stale.isDone() ? 0 : 1;
            assertThat(stale.in(group.simulator).failure().error()).isEqualTo(ErrorCode.NOT_LEADER);
        }
        assertThat(askedWhileUnaware).isPositive();
    }

    @Test
    void aLostProposalIsUnknownAndItsRetryIsAppliedOnce() {
        Set<Boolean> committed = new HashSet<>();
        for (int seed = 0; seed < 30; seed++) {
            SimGroup group = threeVoters(seed);
            CreateStreams request = create("s");
            Outcome<CreateStreams.Result> first = group.send(request);
            group.consensus.setIsolated(group.leaderId(), true);

            assertThat(first.in(group.simulator).failure().error()).isEqualTo(ErrorCode.UNAVAILABLE);
            committed.add(!group.ask(lookup("s")).streams().isEmpty());
            assertThat(group.ask(request).firstStreamId()).isEqualTo(1);
        }
        assertThat(committed).containsOnly(true, false);
    }

    @Test
    void stateSurvivesKillsOfAnyVoter() {
        for (int seed = 0; seed < 10; seed++) {
            SimGroup group = threeVoters(seed);
            for (int round = 1; round <= 20; round++) {
                int victim = group.simulator.random().nextInt(3);
                group.kill(victim);
                for (int i = 0; i < 5; i++) {
                    group.ask(new NewProducer());
                }
                assertThat(group.ask(create("s" + round)).firstStreamId()).isEqualTo(round);
                group.start(victim);
            }
            assertThat(group.ask(new NewProducer()).producerId()).isEqualTo(101);
        }
    }

    @Test
    void aFloodOfRequestsIsRefusedRatherThanQueued() {
        SimGroup group = SimGroup.withNodes(1);
        Coordinator leader = group.voter(0);
        List<Outcome<LookupStreams.Result>> admitted = Stream.generate(() -> Outcome.of(leader, lookup()))
                .limit(Proposals.MAX_WAITING)
                .toList();

        assertThat(Outcome.of(leader, lookup()).failure().error()).isEqualTo(ErrorCode.UNAVAILABLE);
        assertThat(admitted.get(admitted.size() - 1)
                        .in(group.simulator)
                        .response()
                        .streams())
                .isEmpty();
    }

    @Test
    void followersReportALeaderWhoseProcessHasEnded() {
        for (int seed = 0; seed < 10; seed++) {
            SimGroup group = threeVoters(seed);
            int dead = group.leaderId();
            group.runSeconds(1);
            group.kill(dead);
            group.node(dead).process.kill();
            group.simulator.runFor(Duration.ofMillis(150));

            assertThat(group.consensus.leaderId()).isNotIn(-1, dead);
            assertThat(group.isDown(dead)).isTrue();
        }
    }

    private static SimGroup threeVoters(long seed) {
        return new SimGroup(seed, 3).registerNodes(3);
    }
}
