package io.braid.internal.coordinator;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.CreateStreams;
import io.braid.internal.protocol.message.DescribeCluster;
import io.braid.internal.protocol.sim.Outcome;
import io.braid.internal.protocol.sim.SimLoop;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class LeaderLoadTest {
    @Test
    void aNewLeaderAnswersWhileItCountsCopiesAndSaysSo() {
        SealedLog log = new SealedLog("", "", "");
        for (int i = 0; i < 4 * Repair.SLICE; i++) {
            log.addSealed(0, 1, 2);
        }
        log.addSealed(0, 1);
        log.group.kill(0);
        log.group.start(0);
        DescribeCluster.Result early = log.group.status();
        assertThat(early.problems()).contains(Repair.EXAMINING);
        assertThat(early.repair().segmentsLeft()).isZero();

        log.group.runSeconds(2);
        assertThat(log.group.status().problems())
                .containsExactly("There are too few verified copies of 1 sealed segment.");
    }

    @Test
    void copiesOfACreationThatIsInFlightShareItsEntry() {
        SimGroup group = SimGroup.withNodes(3);
        CreateStreams request = Requests.create("s");
        int entries = group.consensus.entries();
        Outcome<CreateStreams.Result> first = group.send(request);
        group.simulator.runUntil("it is proposed", () -> group.consensus.entries() > entries);
        Outcome<CreateStreams.Result> copy = group.send(request);

        assertThat(copy.in(group.simulator).response())
                .isEqualTo(first.in(group.simulator).response());
        assertThat(group.consensus.entries()).isEqualTo(entries + 1);
    }

    @Test
    void warningsAboutManySegmentsBecomeOneLine() {
        Simulator simulator = new Simulator(1);
        SimLoop loop = simulator.newProcess("leader").newLoop();
        List<String> lines = new ArrayList<>();
        WarningDigest digest = new WarningDigest(loop, lines::add);
        for (int i = 0; i < 1000; i++) {
            digest.add("Segment " + i + " is short.");
            digest.tick();
        }
        simulator.runFor(Duration.ofSeconds(10));
        digest.tick();

        assertThat(lines).containsExactly("Segment 0 is short.", "Segment 1 is short. Likewise for 998 more segments.");
    }
}
