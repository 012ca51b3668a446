package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.message.Heartbeat;
import io.braid.internal.protocol.message.Metric;
import java.util.List;
import org.junit.jupiter.api.Test;

class HealthTest {
    private final SimGroup group = SimGroup.withNodes(1);

    @Test
    void aVoterThatNeverRegisteredIsAProblem() {
        SimGroup partial = new SimGroup(1, 3).registerNodes(2);
        List.of(0, 1).forEach(partial::heartbeat);

        assertThat(partial.ask(new DescribeCluster()).problems())
                .singleElement()
                .asString()
                .contains("Node 2", "never");
    }

    @Test
    void aNodeIsUpOnlyWhileThisLeaderHearsFromThisRunOfIt() {
        group.heartbeat(0);
        assertThat(problems()).isEmpty();
        assertThat(group.ask(new DescribeCluster()).nodes().get(0).up()).isTrue();

        group.runSeconds(3);
        assertThat(problems()).containsExactly("Node 0 at node0:7400 has sent no heartbeat for 3 s.");
        assertThat(group.ask(new DescribeCluster()).nodes().get(0).up()).isFalse();

        group.heartbeat(0);
        group.consensus.deposeLeader();
        group.runSeconds(2);
        assertThat(problems()).singleElement().asString().contains("took over");

        group.heartbeat(0);
        group.ask(Requests.register(0, 2));
        assertThat(problems()).singleElement().asString().contains("since it started");
    }

    @Test
    void aLogThatIsNotServedIsAProblemOnceItIsNoLongerNew() {
        group.ask(Requests.create(Requests.spec(2, 0, 0), "s"));
        group.heartbeat(0);
        assertThat(problems()).isEmpty();

        group.runSeconds(3);
        group.heartbeat(0, 1);
        assertThat(problems())
                .containsExactly("Broker 0 does not serve log 2: it is recovering, stopping, or waiting for a backup.");

        group.heartbeat(0, 1, 2);
        assertThat(problems()).isEmpty();
    }

    @Test
    void damageOnABackupIsAProblem() {
        List<Metric> metrics = List.of(new Metric("braid.backup.damaged", 2));
        group.ask(new Heartbeat(0, 1, 5, new int[0], metrics));

        assertThat(problems()).singleElement().asString().contains("Backup 0", "damaged");
        assertThat(group.ask(new DescribeCluster()).nodes().get(0).metrics()).isEqualTo(metrics);
    }

    private List<String> problems() {
        return group.ask(new DescribeCluster()).problems();
    }
}
