package io.braid.internal.cli;

import static io.braid.internal.cli.Run.braid;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.braid.client.Braid;
import io.braid.client.OutgoingRecord;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ConsoleTest extends LocalClusters {
    private static final String MARKUP = "<script>document.title = 'taken'</script><img src=x onerror=alert(1)>";
    private static final String STREAM = "device-73519";

    @Test
    void anOperatorFindsAStreamReadsItsRecordsAndSeesANodeDie() throws IOException {
        assumeTrue(Browser.isInstalled(), "This test needs chromium and chromedriver on the PATH.");
        awaitReady(local("--nodes", "3", "--port", "0"));
        String servers = nodes().get(0).get("address").asText();
        try (Braid braid = Braid.connect(servers);
                Producer producer = braid.producer().build();
                Browser browser = new Browser(scratch.resolve("browser"))) {
            for (int first = 0; first < 100_000; first += 10_000) {
                braid.admin()
                        .createStreams(
                                IntStream.range(first, first + 10_000)
                                        .mapToObj(i -> "device-" + i)
                                        .toList(),
                                StreamConfig.defaults());
            }
            String console = "http://" + nodes().get(0).get("http").asText();
            browser.open(console);
            browser.awaitText("#health", "Healthy");
            browser.awaitText("main", "3 of 3", "100,000");

            browseRecords(browser, producer);
            braid("consume " + STREAM + " --max 1 --servers " + servers + " --group", MARKUP)
                    .succeeds();
            browser.follow("Consumer groups");
            browser.awaitText("tbody", MARKUP + " 0 1 2");
            browser.photograph("groups");
            browser.follow(MARKUP);
            browser.awaitText("tbody", STREAM + " 0 0 1 3 2");
            browser.photograph("group");
            browser.follow("Virtual logs");
            browser.awaitText("table", "Node 2", "broker", "backup", "served");
            browser.photograph("logs");
            assertThat(browser.complaints()).isEmpty();
            failToLoad(browser, console);

            browser.follow("Cluster");
            processes(nodes()).get(2).destroyForcibly();
            browser.awaitText("#health", "Unhealthy");
            browser.awaitText(
                    "main",
                    "2 of 3",
                    "Node 2 at " + nodes().get(2).get("address").asText() + " is down.");
            browser.photograph("cluster");
        }
    }

    private static void browseRecords(Browser browser, Producer producer) throws IOException {
        byte[] markup = MARKUP.getBytes(StandardCharsets.UTF_8);
        producer.send(STREAM, OutgoingRecord.of(markup).withKey(markup).withHeader(MARKUP, markup));
        producer.send(STREAM, new byte[0], new byte[] {0, -1, 2}).join();
        browser.follow("Streams");
        browser.awaitText("tbody", "device-0");
        browser.photograph("streams");
        browser.type("[type=search]", "73519");
        browser.follow(STREAM);

        browser.awaitText(".records", MARKUP, "empty", "00 ff 02");
        assertThat(browser.count("main script, main img")).isZero();
        assertThat(browser.title()).startsWith(STREAM);
        browser.photograph("stream");
        assertThat(browser.fits(360)).isTrue();

        browser.type("[name=from]", "2\n");
        browser.awaitText(".records", "no records from there on");
        browser.click("[name=follow]");
        browser.awaitText(".records", "the newest first");
        producer.send(STREAM, "just now".getBytes(StandardCharsets.UTF_8));
        browser.awaitText(".records tbody tr", "just now");
    }

    private static void failToLoad(Browser browser, String console) {
        browser.open(console + "/#/stream?name=" + STREAM);
        browser.awaitText(".records", "just now");
        browser.type("[name=from]", "99\n");
        browser.awaitText("main", "past the end");
        assertThat(browser.count(".records tr")).isZero();
        browser.open(console + "/#/stream?name=none");
        browser.awaitText("main", "no stream named");
        assertThat(browser.count("main p")).as("the word that it is loading").isZero();
    }
}
