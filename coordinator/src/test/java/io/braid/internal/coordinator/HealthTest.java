package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.Leave;
import io.braid.internal.protocol.message.Metric;
import java.util.List;
import org.junit.jupiter.api.Test;

class HealthTest {
    private final SimGroup group = SimGroup.withNodes(1);

    @Test
    void aVoterThatNeverRegisteredIsAProblem() {
        SimGroup partial = new SimGroup(1, 3).registerNodes(2);

        assertThat(partial.status().problems()).singleElement().asString().contains("Node 2", "never");
    }

    @Test
    void aNodeThatANewLeaderDoesNotHearCountsAsUpOnlyBriefly() {
        assertThat(problems()).isEmpty();
        assertThat(group.status().nodes().get(0).up()).isTrue();

        group.node(0).sendsHeartbeats = false;
        group.consensus.deposeLeader();
        group.runSeconds(2);
        assertThat(problems()).singleElement().asString().contains("took over");
        assertThat(group.status().nodes().get(0).up()).isTrue();
        group.runSeconds(2);
        assertThat(group.status().nodes().get(0).up()).isFalse();

        group.heartbeat(0);
        group.ask(Requests.register(0, 2));
        assertThat(problems()).singleElement().asString().contains("since it started");
    }

    @Test
    void aNodeThatStopsIsToldApartFromOneThatDies() {
        group.crash(0);
        assertThat(problems()).containsExactly("Node 0 at node0:7400 is down.");

        group.join(Requests.register(0, 2));
        group.ask(new Leave(0, 2));
        assertThat(problems()).containsExactly("Node 0 at node0:7400 is leaving.");
        group.crash(0);
        assertThat(problems()).containsExactly("Node 0 at node0:7400 is down: it was stopped.");
    }

    @Test
    void logsWithNowhereToGoAreNamed() {
        group.ask(Requests.create(Requests.spec(10, 0, 10), "s"));
        group.crash(0);

        assertThat(problems()).contains("No broker is there to take over logs 1, 2, 3, 4, 5, 6, 7, 8 and 2 more.");
    }

    @Test
    void aLogThatIsNotServedIsAProblemOnceItIsNoLongerNew() {
        group.ask(Requests.create(Requests.spec(2, 0, 0), "s"));
        assertThat(problems()).isEmpty();

        group.node(0).servingLogs = new int[] {1};
        group.runSeconds(3);
        assertThat(problems())
                .containsExactly("Broker 0 does not serve log 2: it is recovering, stopping, or waiting for a backup.");

        group.recoverLogsOn(0);
        assertThat(problems()).isEmpty();
    }

    @Test
    void damageAndAFullDiskAreProblems() {
        FakeNode node = group.node(0);
        node.metrics = List.of(new Metric("braid.backup.damaged", 1));
        node.damaged.add(7L);
        node.diskFailing = true;
        group.heartbeat(0);

        assertThat(problems())
                .containsExactly(
                        "Node 0 at node0:7400 takes no new replicas, because its disk is failing.",
                        "Backup 0 has damaged or missing replicas (1). Its log names the files.");
        assertThat(group.status().nodes().get(0).metrics()).isEqualTo(node.metrics);
    }

    private List<String> problems() {
        return group.status().problems();
    }
}
