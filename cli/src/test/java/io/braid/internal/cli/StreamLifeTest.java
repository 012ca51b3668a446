package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.braid.node.EmbeddedCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class StreamLifeTest {
    private static EmbeddedCluster cluster;

    @BeforeAll
    static void startCluster() {
        cluster = EmbeddedCluster.start(1, Map.of("group.size", "1KiB"));
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @Test
    void moreStreamsThanFitInARequestAreCreatedListedAndDeleted() throws IOException {
        List<String> names =
                IntStream.range(0, 10_500).mapToObj("many-%05d"::formatted).toList();
        piped("many-a\nmany/b\n", "stream create --from-file -").fails(1, "Line 2", "nothing has changed");
        piped("\uFEFF" + String.join("\r\n", names) + "\n\n", "stream create --from-file -")
                .succeeds();

        assertThat(braid("stream list many- --json").succeeds().json().findValuesAsText("name"))
                .isEqualTo(names);
        assertThat(lines("stream list many-")).hasSize(1 + names.size());
        assertThat(lines("stream list --pattern many-.*499 --after many-08499 --limit 2 --names"))
                .containsExactly("many-09499", "many-10499");

        piped(String.join("\n", names) + "\nmany-absent", "stream delete --from-file -")
                .fails(1, "many-absent", "10,000 streams", "before 'many-10000'");
        piped(braid("stream list many- --names").succeeds().text(), "stream delete --from-file -")
                .succeeds();
        assertThat(braid("stream list many- --json").succeeds().json()).isEmpty();
    }

    @Test
    void alterChangesOnlyWhatItIsGiven() throws IOException {
        braid("stream create altered --retention 7d --retention-size 4GiB").succeeds();
        braid("stream alter altered --streamlets 3").fails(1, "new retention size");
        assertThat(braid("stream alter altered --streamlets 3 --retention-size 10GiB")
                        .succeeds()
                        .text())
                .contains("7d or 10 GiB");
        braid("stream alter altered --retention none").succeeds();
        braid("stream alter altered --streamlets 2").fails(1, "streamlets");

        JsonNode stream = braid("stream describe altered --json").succeeds().json();
        assertThat(stream.get("lanes")).hasSize(3);
        assertThat(stream.get("retention_ms").isNull()).isTrue();
        assertThat(stream.get("retention_bytes").asLong()).isEqualTo(10L << 30);
    }

    @Test
    void aReaderBehindATrimFailsOrResets() throws IOException {
        piped("0\n1\n2\n", "produce trimmed --create").succeeds();
        piped("3\n4\n", "produce trimmed --create").succeeds();
        JsonNode listed = braid("stream list trimmed --json").succeeds().json().get(0);
        assertThat(listed.get("stored_bytes").asLong()).isPositive();
        assertThat(listed.get("last_write_ms").asLong()).isPositive();

        braid("stream trim trimmed --before 2").succeeds();
        assertThat(lines("consume trimmed --to-end")).containsExactly("2", "3", "4");
        braid("consume trimmed --from 0 --to-end").fails(1, "before offset 2", "--reset earliest");
        assertThat(lines("consume trimmed --from 0 --to-end --reset earliest")).containsExactly("2", "3", "4");
        assertThat(lines("consume trimmed --from 0 --to-end --reset latest")).isEmpty();

        braid("stream trim trimmed --before 6").fails(1, "6");
        braid("stream trim trimmed --before -1").succeeds();
        assertThat(lines("consume trimmed --to-end")).containsExactly("4");
    }

    @Test
    void sealingEndsAWaitingConsumerAndRefusesProducers() {
        piped("a\n", "produce ended --create").succeeds();
        Run consumer = braid("consume ended");
        await().until(() -> consumer.text().equals("a\n"));

        braid("stream seal ended").succeeds();
        consumer.succeeds();
        piped("b\n", "produce ended").fails(1, "sealed", "0 records were acknowledged");
        assertThat(lines("consume ended")).containsExactly("a");
    }

    @Test
    void aPatternTakesInNewStreams() {
        piped("a\n", "produce match-a --create").succeeds();
        piped("x\n", "produce no-match-a --create").succeeds();
        Run consumer = braid("consume --pattern match-.* --max 2");
        await().until(() -> consumer.text().equals("a\n"));

        piped("b\n", "produce match-b --create").succeeds();
        assertThat(consumer.succeeds().text()).isEqualTo("a\nb\n");
        assertThat(lines("consume --pattern match-.* --to-end")).containsExactlyInAnyOrder("a", "b");
        assertThat(lines("consume --pattern nothing --to-end")).isEmpty();
    }

    @Test
    void theGroupsRangesAddUpToTheLane() throws IOException {
        List<String> written = List.of("a".repeat(2000), "b".repeat(2000), "c".repeat(2000));
        written.forEach(line -> piped(line, "produce grouped --create").succeeds());

        List<String> ranges =
                braid("stream groups grouped --json").succeeds().json().findValuesAsText("range");
        assertThat(ranges).hasSizeGreaterThan(1);
        assertThat(ranges.stream().flatMap(range -> lines("consume grouped --range " + range).stream()))
                .isEqualTo(written);
    }

    private static List<String> lines(String line) {
        return braid(line).succeeds().text().lines().toList();
    }

    private static Run braid(String line, Object... more) {
        return Run.braid(line + " --servers " + cluster.servers(), more);
    }

    private static Run piped(String input, String line) {
        return Run.braid(input.getBytes(StandardCharsets.UTF_8), line + " --servers", cluster.servers());
    }
}
