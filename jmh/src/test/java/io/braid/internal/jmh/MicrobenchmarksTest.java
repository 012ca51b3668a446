package io.braid.internal.jmh;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import org.junit.jupiter.api.Test;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

class MicrobenchmarksTest {
    @Test
    void eachBenchmarkRunsOnceAndGivesAResult() throws RunnerException {
        Collection<RunResult> results = new Runner(new OptionsBuilder()
                        .forks(0)
                        .mode(Mode.SingleShotTime)
                        .warmupIterations(0)
                        .measurementIterations(1)
                        .param("chunkBytes", "1024")
                        .param("writeBytes", "16384")
                        .param("sealed", "true")
                        .param("tasksPerTurn", "64")
                        .param("withNode", "true")
                        // Less than a round, so that the consumer has to seek.
                        .param("storedRecords", "5000")
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .run();

        assertThat(results)
                .allSatisfy(result ->
                        assertThat(result.getPrimaryResult().getScore()).isPositive())
                .extracting(result -> result.getParams().getBenchmark().replace("io.braid.internal.jmh.", ""))
                .containsExactlyInAnyOrder(
                        "ChunkBenchmark.encode",
                        "ChunkBenchmark.validate",
                        "ChunkBenchmark.decode",
                        "LaneBenchmark.append",
                        "VirtualLogBenchmark.append",
                        "BackupBenchmark.append",
                        "IndexBenchmark.lookUp",
                        "HandoverBenchmark.roundTrip",
                        "StreamWriterBenchmark.append",
                        "RecordViewBenchmark.read");
    }
}
