package io.braid.internal.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LossTest {
    private DamagedCluster cluster;

    @BeforeEach
    void startCluster() throws IOException {
        cluster = new DamagedCluster();
    }

    @AfterEach
    void stopCluster() {
        cluster.close();
    }

    @Test
    void consumeTellsOfAGapReadsOnAndFails() {
        Run run = braid("consume s --to-end");

        assertThat(run.stderrOfExit(1))
                .containsOnlyOnce("from offset 1 on")
                .contains("goes on at offset " + DamagedCluster.RESUME_OFFSET, "Error: ");
        assertThat(run.text()).isEqualTo("before\nafter\n");
    }

    @Test
    void aClosedPipeDoesNotHideAGap() {
        Run run = braid("consume s");
        await().until(() -> run.text().endsWith("after\n"));
        run.closeOutput();

        assertThat(run.stderrOfExit(1)).contains("lost records in 1 place");
    }

    @Test
    void theLargestOffsetsAreReadAndPrintedExactly() throws IOException {
        JsonNode record = braid("consume s --to-end --format jsonl --from " + DamagedCluster.RESUME_OFFSET)
                .succeeds()
                .json();

        assertThat(record.get("offset").asText()).isEqualTo("9000000000000000000");
    }

    @Test
    void statusShowsRepairAndNotices() throws IOException {
        assertThat(braid("cluster status").fails(1, "Node 2 is down.").text())
                .contains(
                        "Repair has 3 segments left: 1 KiB done, 2 KiB to go.", "Notices:\n  Log 2 has lost records.");

        JsonNode status = braid("cluster status --json").fails(1, "1 problem").json();
        assertThat(status.get("repair")).hasToString("{\"segments_left\":3,\"bytes_left\":2048,\"bytes_done\":1024}");
        assertThat(status.get("notices")).hasSize(1);
    }

    @Test
    void aLossIsAcceptedOnlyWithYes() throws IOException {
        assertThat(braid("cluster accept-loss").succeeds().text()).contains("Log 1", "Nothing has changed");
        assertThat(braid("cluster accept-loss --json").succeeds().json())
                .hasToString("{\"accepted\":false,\"losses\":[\"Log 1 has lost a segment.\"]}");
        assertThat(braid("cluster accept-loss --yes").succeeds().text()).contains("Given up", "Log 1");
        assertThat(braid("cluster accept-loss").succeeds().text()).contains("nothing to give up");
    }

    private Run braid(String line) {
        return Run.braid(line + " --servers", cluster.address());
    }
}
