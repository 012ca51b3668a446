package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.allocate;
import static io.braid.internal.coordinator.Requests.create;
import static io.braid.internal.coordinator.Requests.register;
import static io.braid.internal.coordinator.Requests.spec;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.Done;
import io.braid.internal.protocol.message.ErrorCode;
import io.braid.internal.protocol.message.Leave;
import io.braid.internal.protocol.message.WatchLogs;
import io.braid.internal.protocol.sim.Outcome;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MovingLogsTest {
    private final SimGroup group = SimGroup.withNodes(4);

    @BeforeEach
    void createThreeLogsOnEachBroker() {
        group.ask(create(spec(12, 0, 12), "s"));
        group.recoverLogsOn(0, 1, 2, 3);
    }

    @Test
    void aDeadBrokersLogsSpreadOverTheSurvivorsInANewEpoch() {
        group.crash(0);

        assertThat(logCounts()).containsExactly(0, 4, 4, 4);
        assertThat(group.watch(1).logs())
                .extracting(WatchLogs.Assignment::epoch)
                .containsExactlyInAnyOrder(1, 1, 1, 2);
        assertThat(group.brokersOf(List.of("s"))).containsOnly(1, 2, 3);
        group.refusal(allocate(1, 0, 1), ErrorCode.FENCED);
    }

    @Test
    void logsReturnOneByOneOnceTheirBrokerIsSteady() {
        List<Integer> homes = group.brokersOf(List.of("s"));
        group.crash(0);
        group.recoverLogsOn(1, 2, 3);
        group.join(register(0, 2));
        group.runSeconds(4);
        assertThat(logCounts()).startsWith(0);

        for (int returned : new int[] {1, 2, 3}) {
            group.await(returned + " logs are back", () -> logCounts().get(0) == returned);
        }
        assertThat(group.brokersOf(List.of("s"))).isEqualTo(homes);
    }

    @Test
    void aLogThatIsStillRecoveringStaysWhereItIs() {
        group.crash(0);
        group.recoverLogsOn(1, 2);
        group.join(register(0, 2));
        group.runSeconds(30);

        assertThat(logCounts()).containsExactly(2, 3, 3, 4);
    }

    @Test
    void logsWithNowhereToGoMoveToTheFirstBrokerThatIsBack() {
        group.crash(0, 1, 2, 3);
        group.join(register(1, 2));

        assertThat(logCounts()).containsExactly(0, 12, 0, 0);

        group.join(register(2, 2));
        group.runSeconds(1);
        assertThat(logCounts()).containsExactly(0, 9, 3, 0);
    }

    @Test
    void aLeavingNodeIsReleasedByTheLastVerdictAndGetsNothingBack() {
        Outcome<Done> left = group.send(new Leave(0, 1));
        assertThat(logCounts()).containsExactly(0, 4, 4, 4);
        group.recoverLogsOn(1, 2);
        assertThat(left.isDone()).isFalse();
        group.recoverLogsOn(3);
        assertThat(left.succeeded()).isTrue();

        group.runSeconds(30);
        assertThat(logCounts()).startsWith(0);
    }

    @Test
    void aLeavingNodeDoesNotWaitForEver() {
        group.refusal(new Leave(0, 7), ErrorCode.NOT_REGISTERED);
        assertThat(group.ask(new Leave(0, 1))).isEqualTo(Done.DONE);

        Outcome<Done> interrupted = group.send(new Leave(1, 1));
        group.runSeconds(1);
        group.consensus.deposeLeader();
        assertThat(interrupted.in(group.simulator).failure().error()).isEqualTo(ErrorCode.NOT_LEADER);
    }

    @Test
    void theLastBrokerLeavesWithoutWaiting() {
        group.crash(1, 2, 3);
        Outcome<Done> left = group.send(new Leave(0, 1));

        assertThat(logCounts()).startsWith(12);
        assertThat(left.succeeded()).isTrue();
    }

    private List<Integer> logCounts() {
        return group.status().nodes().stream()
                .map(DescribeCluster.NodeStatus::logs)
                .toList();
    }
}
