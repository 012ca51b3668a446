package io.braid.testcontainers;

import static io.braid.testcontainers.Docker.braid;
import static io.braid.testcontainers.Docker.docker;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the compose files as they are, so their ports must be free. */
@Tag("container")
@Tag("slow")
class ComposeIT {
    /** Not the files' own names, whose volumes may hold a developer's data. */
    private static final String PROJECT = "braid-compose-test";

    private String file;

    @ParameterizedTest
    @CsvSource({"compose.yaml, node-0, node-1", "compose-paper.yaml, broker-0, broker-1"})
    @Timeout(600)
    void aFileSurvivesAKilledNodeAndThenDownAndUp(String file, String victim, String survivor, @TempDir Path scratch)
            throws IOException {
        Docker.assumeEngine(getClass());
        this.file = file;
        String lines =
                new Random(1).longs(200_000).mapToObj(line -> line + "\n").collect(Collectors.joining());
        Path input = Files.writeString(scratch.resolve("lines.txt"), lines);
        assertThat(compose("--profile monitoring config --services").lines()).contains("prometheus", "grafana");
        try {
            up();
            braid("stream create kept").succeeds();
            braid("produce kept", input).succeeds();
            // With this many streamlets, the victim takes the writes of some.
            braid("stream create spread --streamlets 16").succeeds();
            assertThat(compose("ps --format {{.Ports}}"))
                    .contains("127.0.0.1:7400->")
                    .doesNotContain("0.0.0.0", "::");

            docker("kill " + compose("ps -q " + victim).strip()).succeeds();

            String others = " --servers 127.0.0.1:7400,127.0.0.1:7401";
            assertSame(braid("consume kept --to-end" + others).succeeds(), lines);
            braid("produce spread" + others, input).succeeds();
            String client = "run --rm --network " + PROJECT + "_default " + Docker.IMAGE;
            assertSame(
                    docker(client + " consume kept --to-end --servers " + survivor + ":7400")
                            .succeeds(),
                    lines);
            assertThat(compose("logs --no-log-prefix")).doesNotContain("\tat ", "WARNING");

            compose("down");
            up();

            assertSame(braid("consume kept --to-end").succeeds(), lines);
            assertSame(sorted(braid("consume spread --to-end").succeeds()), sorted(lines));
        } catch (AssertionError | RuntimeException e) {
            System.err.println(compose("logs --tail 30"));
            throw e;
        } finally {
            compose("down --volumes --timeout 0");
        }
    }

    private void up() {
        compose("up --detach --wait --wait-timeout 240");
        assertThat(compose("ps --all --format {{.Health}}").lines()).containsOnly("healthy");
        await().atMost(Duration.ofMinutes(2))
                .untilAsserted(() -> braid("cluster status").succeeds());
    }

    private String compose(String line) {
        return Docker.compose("-p " + PROJECT + " -f docker/" + file + " " + line)
                .succeeds();
    }

    /** Says where two long texts differ, and does not print them. */
    private static void assertSame(String actual, String expected) {
        assertThat(Arrays.mismatch(actual.toCharArray(), expected.toCharArray()))
                .as("the first difference")
                .isEqualTo(-1);
    }

    private static String sorted(String text) {
        return text.lines().sorted().collect(Collectors.joining("\n"));
    }
}
