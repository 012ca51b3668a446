package io.braid.internal.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.braid.client.Braid;
import io.braid.internal.bench.ceiling.Cost;
import io.braid.node.EmbeddedCluster;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BenchCommandTest {
    private final StringWriter output = new StringWriter();

    @TempDir
    Path root;

    @Test
    void measuresTheCeilingAndLeavesOnlyResultsAndLogs() throws IOException {
        assertThat(run("ceiling --quick --duration 1s")).as("%s", output).isZero();

        assertThat(output.toString()).contains("relay", "MB/s", "QUICK MODE");
        try (Stream<Path> files = Files.list(root.resolve("bench/results"))) {
            JsonNode json = new ObjectMapper()
                    .readTree(files.filter(file -> file.toString().endsWith(".json"))
                            .findFirst()
                            .orElseThrow()
                            .toFile());
            assertThat(json.at("/quick").asBoolean()).isTrue();
            assertThat(json.at("/scenarios/ceiling/relay/acked_per_s/median").asDouble())
                    .isPositive();
        }
        assertThat(root.resolve("bench/target/work").toFile().list()).containsExactly("logs");
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    many-smal                   | Choose from many-small, many-10k
                    few-large --only pulsar     | --only takes kafka or braid
                    few-large --runs 0          | --runs must be from 1
                    few-large --duration 20     | with a unit
                    few-large --duration 10ms   | --duration must be at least 1s
                    --quick                     | Name a scenario or a command
                    ceiling chaos               | Put chaos first
                    --dir x ladder               | Put ladder first
                    chaos --rate 0              | --rate must be from 100
                    chaos --duration 30d        | --duration must be from 1s
                    chaos --faults kill,melt    | not 'melt'
                    failover --cases kill       | kill-non-voter, kill-follower
                    failover --preload 2TB      | up to 1TB
                    repair --preload 1          | from 1MB
                    many-10k --only kafka       | runs only on Braid
                    million --streams 1         | --streams must be from 100
                    history --size 1MB          | --size must be from 100MB
                    retention --retention 10ms  | --retention must be from 1s
                    elastic --preload 1         | --preload must be from 10MB
                    soak --duration 1s          | --duration must be from 15s
                    bad-clients --frames 1      | --frames must be from 100
                    all --tls --only kafka      | own clients
                    all --tls --kafka-clients   | own clients
                    ceiling --tls               | takes no --tls
                    sweep 7                     | Choose from 8, 9, 10
                    sweep --set virtual-logs=2  | chooses virtual-logs
                    ladder --set a=b            | takes no --set
                    ceiling --set a=b           | takes no --set
                    all --only kafka --set a=b  | starts none
                    ceiling --braid-servers a:1 | of this machine
                    latency --kafka-servers a   | not an address
                    object --size 1TB           | --size must be from 0 to 20GB
                    """)
    void refusesWrongUsageBeforeStartingAnything(String arguments, String message) {
        assertThat(run(arguments)).isEqualTo(2);
        assertThat(output.toString()).contains(message);
        assertThat(root).isEmptyDirectory();
    }

    @Test
    void refusesARunThatTheDiskCannotHold() {
        assertThat(run("ceiling --duration 3000d")).isEqualTo(1);
        assertThat(output.toString()).contains("GB free");
    }

    @Test
    void takesEachScenarioOnceInTheOrderGiven() {
        assertThat(Scenario.named(List.of("few-large", "ceiling", "many-small", "few-large")))
                .extracting(scenario -> scenario.workload().lanes())
                .containsExactly(32, 512);
    }

    @Test
    void givesEveryProducerTwentyChunksOfBufferPerLaneOrSixWhenLanesAreVeryMany() {
        assertThat(Scenario.ALL).extracting(Scenario::workload).allSatisfy(workload -> {
            long chunks = workload.lanes() < 100_000 ? 20 : 6;
            assertThat(workload.bufferBytes()).isEqualTo(chunks * workload.lanes() * workload.chunkBytes());
        });
    }

    @Test
    @Tag("slow")
    void loadsAClusterThatIsRunningAlreadyAndLeavesNoStreamThere() {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(3);
                Braid braid = Braid.connect(cluster.servers())) {
            assertThat(run("latency-200 --quick --duration 1s --braid-warmup 1s --braid-servers " + cluster.servers()))
                    .as("%s", output)
                    .isZero();

            assertThat(output.toString()).contains("p99 ms").doesNotContain("kafka ");
            assertThat(root.resolve("bench/results").toFile().list()).anyMatch(name -> name.endsWith("-latency.svg"));
            assertThat(braid.admin().listStreams("")).isEmpty();
        }
    }

    @Test
    @Tag("slow")
    void anInterruptedLoadLeavesNoStreamOnAClusterThatWasRunningAlready() throws InterruptedException {
        try (EmbeddedCluster cluster = EmbeddedCluster.start(3);
                Braid braid = Braid.connect(cluster.servers())) {
            Thread bench = new Thread(() -> run("latency-200 --braid-servers " + cluster.servers()));
            bench.start();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> braid.admin().listStreams("").size() == 128);

            bench.interrupt();
            bench.join();

            assertThat(braid.admin().listStreams("")).isEmpty();
        }
    }

    @Test
    @Tag("slow")
    @Timeout(value = 8, unit = TimeUnit.MINUTES)
    void aSmallNodeOutlastsBadClients() {
        assertThat(run("bad-clients --frames 2000 --connections 1000 --hold 3s --max-wait 2m"))
                .as("%s", output)
                .isZero();

        assertThat(output.toString()).contains("zstd batches", "not reading: consumer's longest wait", "heap after");
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }

    @Test
    @Tag("slow")
    @Timeout(value = 8, unit = TimeUnit.MINUTES)
    void placementsAreCompared() {
        // Its status is 1 also for a missed time.
        run("placement --connections 2 --rounds 1 --duration 1s --warmup 0s");

        assertThat(output.toString()).contains("2 on all streams, pinned: p99", "checked records", "moved logs");
        assertThat(ProcessHandle.current().descendants()).isEmpty();
    }

    @Test
    void theTopRungOfTheLadderCarriesIntactChunks() throws Exception {
        Result result = CeilingTrial.measure(
                "top",
                Set.of(Cost.values()),
                1 << 10,
                new Plan(1, Duration.ZERO, Duration.ofSeconds(1)),
                new Disk(root));

        assertThat(result.spread(Run::ackedPerS).median()).isPositive();
    }

    private int run(String arguments) {
        PrintWriter writer = new PrintWriter(output, true);
        return BenchCommand.commandLine(root).setOut(writer).setErr(writer).execute(arguments.split(" "));
    }
}
