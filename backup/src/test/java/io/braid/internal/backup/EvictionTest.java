package io.braid.internal.backup;

import static org.assertj.core.api.Assertions.assertThat;

import io.braid.internal.protocol.message.Replicate;
import org.junit.jupiter.api.Test;

class EvictionTest {
    private final SimRig rig = new SimRig();
    private final Segment segment = Segment.of(5).checkpoint(1 << 20).checkpoint(100);

    @Test
    void anOpenSpareReplicaIsEvictedOnceItIsSyncedAndNotAgainForAFewBytes() {
        write(0, 2, true);
        assertThat(rig.simDisk.evicted()).isEmpty();
        rig.simulator.runFor(Rig.WINDOW);
        assertThat(rig.simDisk.evicted()).containsExactly(segment.file(false));

        write(2, 3, true);
        rig.simulator.runFor(Rig.WINDOW);
        assertThat(rig.simDisk.evicted()).hasSize(1);
    }

    @Test
    void theReplicaThatItsBrokerReadsIsNeverEvicted() {
        write(0, 3, false);
        rig.simulator.runFor(Rig.WINDOW);
        rig.seal(segment, 3);

        assertThat(rig.simDisk.evicted()).isEmpty();
    }

    private void write(int from, int to, boolean spare) {
        Replicate request = new Replicate(segment.logId, 1, segment.id, segment.position(from), false, false, spare);
        rig.call(request, segment.entries(from, to)).response();
    }
}
