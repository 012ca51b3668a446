package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.sim.SimProcess;
import io.braid.internal.protocol.sim.Simulator;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class StallWatchTest {
    private final Simulator simulator = new Simulator(1);
    private final SimProcess syncer = simulator.newProcess("backup");
    private final StallWatch watch = new StallWatch(syncer.newLoop(), "sync");

    @Test
    void aLongQueueOfSlowSyncsIsNoStallUntilTheyStopFinishing() {
        syncer.pause();
        for (int sync = 0; sync < 20; sync++) {
            assertThat(stallsWithin(20)).isFalse();
            watch.onProgress();
        }

        assertThat(stallsWithin(70)).isTrue();
    }

    @Test
    void aPauseOfTheProcessIsNoStall() {
        syncer.pause();
        watch.isStalled();
        simulator.runFor(Duration.ofMinutes(10));

        assertThat(watch.isStalled()).isFalse();
    }

    private boolean stallsWithin(int seconds) {
        boolean stalled = false;
        for (int second = 0; second < seconds; second++) {
            simulator.runFor(Duration.ofSeconds(1));
            stalled |= watch.isStalled();
        }
        return stalled;
    }
}
