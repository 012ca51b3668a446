package io.braid.internal.node.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MemoryTest {
    private static final long GIB = 1L << 30;

    @Test
    void aNodeTakesAllOfItsOwnContainerButOnlyAShareOfAMachine() {
        assertThat(Memory.choose(16 * GIB, 64 * GIB, 1).bytes()).isEqualTo(16 * GIB);
        assertThat(Memory.choose(64 * GIB, 64 * GIB, 1).bytes()).isEqualTo(4 * GIB);
        assertThat(Memory.choose(2 * GIB, 2 * GIB, 1).bytes()).isEqualTo(2 * GIB);
        assertThat(Memory.choose(6 * GIB, 64 * GIB, 3).bytes()).isEqualTo(2 * GIB);
    }

    @Test
    void aSmallNodeOnALargeMachineRunsOnlyTheCoresThatItHasMemoryFor() {
        assertThat(new Memory(Memory.LEAST_BYTES).cores(64)).isEqualTo(2);
        assertThat(new Memory(4 * GIB).cores(64)).isEqualTo(16);
        assertThat(new Memory(4 * GIB).cores(6)).isEqualTo(6);
        assertThat(new Memory(1024 * GIB).cores(384)).isEqualTo(Settings.MAX_CORES);
    }

    @Test
    void aShareOfTheProcessorsIsHeldToTheMemoryUnlessTheCoresAreSet() {
        SettingsLoader small = new SettingsLoader().flags(List.of("memory=1GiB"));
        assertThat(small.processors(21).load().cores()).isEqualTo(4);
        SettingsLoader set = new SettingsLoader().flags(List.of("memory=1GiB", "node.cores=6"));
        assertThat(set.processors(2).load().cores()).isEqualTo(6);
    }

    @Test
    void theBudgetsFollowTheMemoryUnlessTheyAreSet() {
        NodeSettings settings =
                NodeSettings.from(Map.of("memory", "1GiB", "node.cores", "2", "request.memory", "3MiB"));

        assertThat(settings.memory().heapBytes()).isEqualTo(512 << 20);
        assertThat(settings.segmentMemoryBytes()).isEqualTo(64 << 20);
        assertThat(settings.responseMemoryBytes()).isEqualTo(16 << 20);
        assertThat(settings.requestMemoryBytes()).isEqualTo(3 << 20);
        assertThat(NodeSettings.from(Map.of("memory", "512MiB", "node.cores", "64"))
                        .segmentMemoryBytes())
                .isEqualTo(64 << 20);
    }
}
