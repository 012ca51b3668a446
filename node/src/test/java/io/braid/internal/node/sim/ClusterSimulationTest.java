package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * {@code -Dbraid.seeds=N} runs more seeds, and {@code -Dbraid.seed=N} starts at that one, alone unless both are given.
 */
class ClusterSimulationTest {
    static LongStream seeds() {
        Long first = Long.getLong("braid.seed");
        long count = Long.getLong("braid.seeds", first == null ? 200 : 1);
        return LongStream.iterate(first == null ? 1 : first, seed -> seed + 1).limit(count);
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noRecordIsLostDuplicatedReorderedOrChanged(long seed) {
        ClusterSimulation simulation = new ClusterSimulation(seed);
        try {
            simulation.run();
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    "Replay with -Dbraid.seed=" + seed + " (" + simulation.hazard() + "). " + e.getMessage(), e);
        }
    }

    @Test
    void aSeedReplaysExactly() {
        assertThat(new ClusterSimulation(3).run()).isEqualTo(new ClusterSimulation(3).run());
    }
}
