package io.braid.internal.node.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * {@code -Dbraid.seeds=N} runs more seeds, and {@code -Dbraid.seed=N} starts at that one, alone unless both are given.
 */
class ClusterSimulationTest {
    private static final int QUICK_SEEDS = 60;
    private static final int SLOW_SEEDS = 200;

    static LongStream furtherSeeds() {
        return LongStream.rangeClosed(QUICK_SEEDS + 1, SLOW_SEEDS);
    }

    static LongStream seeds() {
        Long first = Long.getLong("braid.seed");
        long count = Long.getLong("braid.seeds", first == null ? QUICK_SEEDS : 1);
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

    @Tag("slow")
    @ParameterizedTest(name = "seed {0}")
    @MethodSource("furtherSeeds")
    void norWithFurtherSeeds(long seed) {
        noRecordIsLostDuplicatedReorderedOrChanged(seed);
    }

    @Test
    void aSeedReplaysExactly() {
        assertThat(new ClusterSimulation(3).run()).isEqualTo(new ClusterSimulation(3).run());
    }
}
