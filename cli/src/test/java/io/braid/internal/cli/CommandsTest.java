package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.braid.node.EmbeddedCluster;
import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommandsTest {
    private static EmbeddedCluster cluster;

    @BeforeAll
    static void startCluster() {
        cluster = EmbeddedCluster.start(3);
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @Test
    void streamsAreCreatedListedDescribedAndDeleted() throws IOException {
        braid("stream create admin-a admin-b --streamlets 2 --active-groups 3 --replicas"
                        + " 2 --min-replicas 1 --durability FSYNC --virtual-logs 1 --max-record-size 1kib")
                .succeeds();
        braid("stream create admin-a").fails(1, "admin-a");
        braid("stream create admin-c --replicas 4").fails(1, "backup");

        braid("stream create admin-c --min-replicas 0").fails(2, "from 1 to 5");

        assertThat(braid("stream list admin- --json").succeeds().json().findValuesAsText("min_replicas"))
                .containsExactly("1", "1");
        assertThat(braid("stream list admin- --json").succeeds().json().findValuesAsText("name"))
                .containsExactly("admin-a", "admin-b");
        assertThat(braid("stream list").succeeds().text()).containsPattern("admin-b +2 +2 +none +open +0 B +never");
        assertThat(braid("stream describe admin-b").succeeds().text()).containsPattern("3 +1 +fsync +1 +1 KiB");
        assertThat(braid("stream describe admin-a --json").succeeds().json().get("lanes"))
                .hasSize(6);

        braid("stream delete admin-a admin-b").succeeds();
        braid("stream describe admin-a").fails(1, "admin-a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", "lz4", "zstd"})
    void aFileComesBackByteForByte(String compression, @TempDir Path folder) throws IOException {
        byte[] content = Samples.lines(2 << 20);
        Path file = Files.write(folder.resolve("@a file.bin"), content);
        braid("stream create file-" + compression).succeeds();

        braid("produce file-" + compression + " --compression " + compression, file)
                .succeeds();

        assertThat(braid("consume file-" + compression + " --to-end").succeeds().bytes())
                .isEqualTo(content);
    }

    @Test
    void consumeStartsAndStopsWhereItIsTold() {
        braid("stream create range").succeeds();
        assertThat(consume("range")).isEmpty();
        produce(
                        "range --format jsonl",
                        IntStream.range(0, 5)
                                .mapToObj(day -> "{\"value\": \"%d\", \"timestamp\": \"2001-01-1%dT12:00:00Z\"}\n"
                                        .formatted(day, 2 * day))
                                .collect(Collectors.joining("\n")))
                .succeeds();

        assertThat(consume("range --from -2")).containsExactly("3", "4");
        assertThat(consume("range --from 1 --max 2")).containsExactly("1", "2");
        assertThat(consume("range --from 2001-01-14T13:00+01:00")).containsExactly("2", "3", "4");
        assertThat(consume("range --from 2001-01-17")).containsExactly("4");
        assertThat(consume("range --from 15m")).isEmpty();
        assertThat(consume("range --from latest")).isEmpty();
        assertThat(braid("consume range --max 1").succeeds().text()).isEqualTo("0\n");
    }

    @Test
    void keysPickStreamletsAndAnOffsetNeedsOneLane() {
        braid("stream create keyed --streamlets 4").succeeds();
        List<String> lines = IntStream.range(0, 100)
                .mapToObj(i -> "key" + i % 10 + "\t" + i + "\tmore")
                .toList();
        produce("keyed --key-separator \\t", String.join("\n", lines)).succeeds();

        List<String> read = consume("keyed --key-separator \\t");

        assertThat(read).containsExactlyInAnyOrderElementsOf(lines);
        assertThat(read)
                .filteredOn(line -> line.startsWith("key3"))
                .isEqualTo(
                        lines.stream().filter(line -> line.startsWith("key3")).toList());
        assertThat(consume("keyed --streamlet 1 --from 0").size()).isLessThan(100);
        braid("consume keyed --streamlet 1 --from 999 --to-end").fails(1, "Offset 999 is past the end");
        braid("consume keyed --from 0").fails(2, "An offset needs one lane");
        braid("consume keyed --streamlet 4").fails(2, "--streamlet from 0 to 3");
    }

    @Test
    void jsonLinesCopyEverythingOfARecord() {
        String line = """
                {"stream":"json","streamlet":0,"lane":0,"offset":0,"timestamp":7,"keys":["a","é"],\
                "value_base64":"/wA=",\
                "headers":[{"name":"h","value":null},{"name":"h","value":"x"}],"version":-3}""";
        braid("stream create json").succeeds();

        produce("json --format jsonl", line).succeeds();

        assertThat(consume("json --format jsonl")).containsExactly(line);
    }

    @Test
    void aBadLineIsNamedAndTheLinesBeforeItAreKept() {
        braid("stream create bad --max-record-size 10").succeeds();

        produce("bad", "one\n0123456789\n0123456789x\nfour\n")
                .fails(1, "line 3 of standard input", "10 B", "2 records were acknowledged");
        produce("bad --format jsonl", "{\"value\":\"a\"}\n\n{\"value\"\n")
                .fails(1, "line 3", "1 record was acknowledged");
        produce("bad --format jsonl", "{\"value\":\"0123456789x\"}\n")
                .fails(1, "line 1", "0 records were acknowledged");
        produce("absent", "one\n").fails(1, "absent", "0 records were acknowledged");

        assertThat(consume("bad")).containsExactly("one", "0123456789", "a");
    }

    @Test
    void aSlowPipeGetsEachLineThroughAndAClosedOneEndsQuietly() throws IOException {
        braid("stream create slow").succeeds();
        Run consumer = braid("consume slow");
        Run producer;
        try (PipedOutputStream pipe = new PipedOutputStream()) {
            producer = new Run(new PipedInputStream(pipe), "produce slow --servers", cluster.servers());
            for (String expected : List.of("a\n", "a\na\n")) {
                pipe.write(new byte[] {'a', '\n'});
                pipe.flush();
                await().until(() -> consumer.text().equals(expected));
            }
        }
        consumer.closeOutput();

        producer.succeeds();
        consumer.succeeds();
    }

    @Test
    void statusListsEachNodeWithItsMetrics() throws IOException {
        JsonNode status = braid("cluster status --json").succeeds().json();

        assertThat(status.get("healthy").asBoolean()).isTrue();
        assertThat(status.get("nodes"))
                .hasSize(3)
                .allSatisfy(node -> assertThat(node.get("metrics")).isNotEmpty());
        assertThat(braid("cluster status").succeeds().text())
                .contains("is healthy")
                .doesNotContain("Repair", "Notices");
        assertThat(braid("cluster accept-loss --yes").succeeds().text()).contains("nothing to give up");
    }

    @Test
    void theDemoVerifiesABinaryFile(@TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("binary"), Arrays.copyOf(Samples.lines(1 << 20), 10 << 20));

        assertThat(Run.braid("demo", file).succeeds().text()).contains("Wrote", "Read", "Verified");
    }

    private static Run braid(String line, Object... more) {
        return Run.braid(line + " --servers " + cluster.servers(), more);
    }

    private static Run produce(String line, String input) {
        return Run.braid(input.getBytes(StandardCharsets.UTF_8), "produce " + line + " --servers", cluster.servers());
    }

    private static List<String> consume(String line) {
        return braid("consume " + line + " --to-end").succeeds().text().lines().toList();
    }
}
