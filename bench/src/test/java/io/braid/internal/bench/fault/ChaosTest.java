package io.braid.internal.bench.fault;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** A short chaos run on real processes. A failure keeps the nodes' logs and data. */
class ChaosTest {
    private static final List<Fault> FAULTS =
            List.of(Fault.KILL, Fault.PAUSE, Fault.PARTITION_NODES, Fault.WIPE, Fault.FLIP_BYTES);

    @Test
    @Timeout(value = 8, unit = TimeUnit.MINUTES)
    void everyRecordSurvivesAHandfulOfFaults(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) throws Exception {
        List<String> output = new ArrayList<>();

        Chaos.Outcome outcome = Chaos.run(
                new Chaos.Script(1, Duration.ofHours(1), 1, FAULTS, 1000, List.of(), false), folder, output::add);

        assertThat(outcome.violations())
                .as("%s, with logs in %s", output, folder)
                .isEmpty();
        assertThat(outcome.faults()).hasSameSizeAs(FAULTS);
        assertThat(outcome.acknowledged()).isPositive();
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }
}
