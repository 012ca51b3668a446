package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.braid.node.EmbeddedCluster;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ConsumerGroupCommandsTest {
    private static EmbeddedCluster cluster;

    @BeforeAll
    static void startCluster() {
        cluster = EmbeddedCluster.start(1);
    }

    @AfterAll
    static void stopCluster() {
        cluster.close();
    }

    @Test
    void consumeCommitsExactlyWhatItHasPrinted() throws IOException {
        fill("exact", 1, 5);

        assertThat(braid("consume exact --group g --max 2").succeeds().text()).isEqualTo("0\n1\n");
        JsonNode described = braid("group describe g --json").succeeds().json();
        assertThat(described.get("lanes"))
                .hasToString("[{\"stream\":\"exact\",\"streamlet\":0,\"lane\":0,"
                        + "\"committed\":2,\"end\":5,\"lag\":3,\"member\":null}]");
        assertThat(braid("group describe g").succeeds().text()).contains("0 members", "a lag of 3 records");
        assertThat(braid("consume exact --group g --from latest --to-end")
                        .succeeds()
                        .text())
                .isEqualTo("2\n3\n4\n");
        assertThat(braid("consume exact --group g --to-end").succeeds().text()).isEmpty();

        braid("group seek g --to 4").succeeds();
        assertThat(braid("group list").succeeds().text()).containsPattern("\ng +0 +1 +1\n");
        braid("group seek g exact --to 6").fails(1, "past the end");
        braid("stream seal exact").succeeds();
        assertThat(braid("consume exact --group g").succeeds().text()).isEqualTo("4\n");
        braid("group delete g").succeeds();
        braid("group describe g").fails(1, "no consumer group named 'g'");
    }

    @Test
    void membersInEitherModePrintEveryRecordOnceBetweenThem() {
        fill("both", 4, 1000);
        for (String options : List.of("--group lanes", "--group ranges --shared")) {
            List<Run> runs = Stream.generate(() -> braid("consume --pattern both.* --to-end " + options))
                    .limit(2)
                    .toList();

            assertThat(runs.stream().flatMap(run -> run.succeeds().text().lines()))
                    .hasSize(1000)
                    .doesNotHaveDuplicates();
        }
    }

    @Test
    void aConsumerGroupWithMembersCannotBeMovedOrDeleted() {
        fill("busy", 1, 1);
        Run member = braid("consume busy --group busy");
        await().until(() -> member.text().equals("0\n"));

        braid("group seek busy --to earliest").fails(1, "has members");
        braid("group delete busy").fails(1, "has members");
        braid("consume busy --group busy --shared").fails(1, "not in shared mode");
        member.closeOutput();
        member.succeeds();
        assertThat(braid("consume busy --group busy --to-end").succeeds().text())
                .isEmpty();
    }

    @Test
    void lanesThatNobodyHasGotToCountAsLagAndAreNotSkipped() throws IOException {
        fill("wide", 4, 100);
        braid("consume wide --group wide --max 1").succeeds();

        JsonNode described = braid("group describe wide --json").succeeds().json();
        assertThat(described.get("lanes")).hasSize(4);
        assertThat(described.get("lag").asLong()).isEqualTo(99);
        assertThat(braid("consume wide --group wide --from latest --to-end")
                        .succeeds()
                        .text())
                .hasLineCount(99);
    }

    @Test
    void wrongUsageNeedsNoCluster() {
        Run.braid("consume s --shared").fails(2, "needs --group");
        Run.braid("consume s --group g --from 3").fails(2, "group seek");
        Run.braid("consume s --group", "a\tb").fails(2, "control characters");
        Run.braid("group seek g").fails(2, "--to");
    }

    private static void fill(String stream, int streamlets, int records) {
        braid("stream create " + stream + " --streamlets " + streamlets).succeeds();
        String lines =
                IntStream.range(0, records).mapToObj(i -> i + ":" + i + "\n").collect(Collectors.joining());
        Run.braid(
                        lines.getBytes(StandardCharsets.UTF_8),
                        "produce " + stream + " --key-separator : --servers",
                        cluster.servers())
                .stderrOfExit(0);
    }

    private static Run braid(String line) {
        return Run.braid(line + " --servers", cluster.servers());
    }
}
