package io.braid.internal.coordinator;

import static io.braid.internal.coordinator.Requests.register;
import static io.braid.internal.coordinator.SealedLog.LENGTH;
import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.AcceptLoss;
import io.braid.internal.protocol.message.DescribeLog;
import java.util.List;
import org.junit.jupiter.api.Test;

class AcceptLossTest {
    private final SealedLog log = new SealedLog("", "", "", "");
    private final SimGroup group = log.group;

    @Test
    void nothingIsGivenUpWhileACopyCanBeRead() {
        log.addSealed(0, 1, 2);
        log.open();
        group.crash(0, 1);

        assertThat(accept(true)).isEmpty();
        assertThat(log.epoch()).isEqualTo(1);
    }

    @Test
    void aSegmentWithNoNodeUpIsGivenUpOnlyOnConfirmation() {
        log.addSealed(0, 1, 2);
        group.crash(0, 1, 2);
        group.runSeconds(60);
        assertThat(group.status().problems())
                .anySatisfy(problem -> assertThat(problem)
                        .contains("no readable copy of 1 sealed segment of log 1", "braid cluster accept-loss"));
        List<String> preview = accept(false);
        assertThat(preview).containsExactly("Log 1: 1000 bytes of 1 sealed segment. It holds the stream s.");
        assertThat(log.lengthOn(0, 1)).isEqualTo(LENGTH);

        assertThat(accept(true)).isEqualTo(preview);
        assertThat(accept(true)).isEmpty();
        assertThat(log.lengthOn(0, 1)).isZero();
        assertThat(log.epoch()).isEqualTo(2);
        assertThat(group.status().notices())
                .singleElement()
                .asString()
                .startsWith("Log 1 may have lost records 1 time.");
    }

    @Test
    void aSegmentDamagedInEveryCopyKeepsWhatIsIntact() {
        log.addSealed();
        log.nextRestore().findOnly(400);
        group.runSeconds(1);

        assertThat(accept(true)).containsExactly("Log 1: 600 bytes of 1 sealed segment. It holds the stream s.");
        log.finishRepair();
        assertThat(log.lengthOn(0, 1)).isEqualTo(400);
    }

    @Test
    void aNodeThatComesBackIsAskedBeforeAnythingIsGivenUp() {
        log.addSealed(2);
        FakeNode.Restoring first = log.nextRestore();
        group.crash(2);
        first.fail();
        log.nextRestore().findOnly(400);
        group.await("a loss", () -> !accept(false).isEmpty());

        group.send(register(2, 2));
        assertThat(accept(true)).isEmpty();
        assertThat(log.lengthOn(0, 1)).isEqualTo(LENGTH);
    }

    @Test
    void aRecoveryStopsWaitingForTheReplicasThatAreDown() {
        log.open();
        group.crash(0, 1);
        group.node(SealedLog.BROKER).servingLogs = new int[0];
        group.heartbeat(SealedLog.BROKER);

        assertThat(accept(true))
                .containsExactly(
                        "Log 1: whatever only nodes that are down have of 1 open segment. It holds the stream s.");
        assertThat(group.ask(new DescribeLog(1, 2)).chain().get(0).replicas()).containsExactly(2);
        assertThat(group.status().notices()).isEmpty();
    }

    @Test
    void anOpenSegmentWithNoNodeUpIsAProblemUntilItIsGivenUp() {
        log.open();
        group.crash(0, 1, 2);
        assertThat(group.status().problems()).anyMatch(problem -> problem.contains("of log 1 have no readable copy"));

        accept(true);
        assertThat(log.replicasOf(1)).isEmpty();
        assertThat(group.status().problems()).noneMatch(problem -> problem.contains("accept-loss"));
    }

    private List<String> accept(boolean confirmed) {
        return group.ask(new AcceptLoss(confirmed)).losses();
    }
}
