package io.braid.internal.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.braid.client.Braid;
import io.braid.client.Position;
import io.braid.client.Producer;
import io.braid.client.StreamConfig;
import io.braid.client.micrometer.BraidMetrics;
import io.braid.internal.node.metrics.NodeRegistry;
import io.braid.internal.node.settings.NodeSettings;
import io.braid.node.EmbeddedCluster;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebTest {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final int PORT = FreePorts.pick(1).get(0);
    private static final PrometheusMeterRegistry CLIENT_METERS = NodeRegistry.create();

    private static EmbeddedCluster cluster;
    private static Braid braid;

    @BeforeAll
    static void startCluster() {
        cluster = EmbeddedCluster.start(1, Map.of("http.listen", "127.0.0.1:" + PORT));
        braid = Braid.connect(cluster.servers());
        new BraidMetrics(braid, "test").bindTo(CLIENT_METERS);
        braid.admin().createStream("events");
        try (Producer producer = braid.producer().build()) {
            producer.send("events", bytes("key"), bytes("one"));
            producer.send("events", new byte[] {-1});
            producer.send("events", bytes("a" + "é".repeat(5000)));
        }
        braid.admin().commitPositions("a \"quoted\"/group", List.of(new Position("events", 0, 0, 1)));
    }

    @AfterAll
    static void stopCluster() {
        braid.close();
        cluster.close();
    }

    @Test
    void theMetricsAreThoseOfTheReferenceAndDoNotGrowWithStreams() throws Exception {
        await().untilAsserted(() -> assertThat(get("/metrics").body())
                .contains(
                        "braid_broker_appended_records_total 3.0",
                        "braid_coordinator_leader 1.0",
                        "braid_cluster_consumer_group_lag_records{consumer_group=\"a \\\"quoted\\\"/group\"} 2.0"));
        String before = get("/metrics").body();
        braid.admin()
                .createStreams(
                        IntStream.range(0, 1000).mapToObj(i -> "many-" + i).toList(), StreamConfig.defaults());

        assertThat(series(get("/metrics").body())).isEqualTo(series(before));
        assertThat(CLIENT_METERS.scrape())
                .contains(
                        "braid_client_stored_records_total{client=\"test\"} 3.0",
                        "braid_client_buffered_bytes{client=\"test\"} 0.0");
        List<String> rows = Stream.of(before, CLIENT_METERS.scrape())
                .flatMap(WebTest::referenceRows)
                .toList();
        Files.write(Path.of("target/metrics.md"), rows);
        assertThat(Files.readAllLines(Path.of("../docs/metrics.md")))
                .as("the reference; the code's rows are in node/target/metrics.md")
                .filteredOn(line -> line.startsWith("| `braid_"))
                .containsExactlyElementsOf(rows);
    }

    @Test
    void recordsComeInPagesAsTextOrHexAndLongOnesAreCut() throws Exception {
        JsonNode first = json("/api/records?stream=events&limit=2");
        JsonNode rest = json("/api/records?stream=events&from=" + first.get("next"));

        assertThat(first.at("/records/0/key")).hasToString("{\"text\":\"key\",\"size\":3,\"cut\":false}");
        assertThat(first.at("/records/1/value/hex").asText()).isEqualTo("ff");
        assertThat(rest.at("/records/0/value/text").asText()).isEqualTo("a" + "é".repeat(2047));
        assertThat(rest.at("/records/0/value/size").asInt()).isEqualTo(10_001);
        assertThat(json("/api/records?stream=events&from=2999-01-01").get("records"))
                .isEmpty();
    }

    @Test
    void listingsComeInPagesThatLeaveNothingOut() throws Exception {
        List<String> names =
                IntStream.range(10, 17).mapToObj(i -> "a.Paged-" + i).toList();
        braid.admin().createStreams(names, StreamConfig.defaults().withStreamlets(3));

        assertThat(all("/api/streams?search=paged&limit=3", "streams", "name")).isEqualTo(names);
        assertThat(all("/api/stream?name=a.Paged-10&limit=2", "lanes", "streamlet"))
                .containsExactly("0", "1", "2");
        assertThat(all("/api/logs?limit=1", "logs", "id"))
                .doesNotHaveDuplicates()
                .hasSize(json("/api/cluster").get("virtual_logs").asInt());
        assertThat(all("/api/consumer-groups?limit=1", "consumer_groups", "lag"))
                .containsExactly("2");
        assertThat(all("/api/consumer-group?name=a+%22quoted%22%2Fgroup", "lanes", "committed"))
                .containsExactly("1");
    }

    @Test
    void aPageOfWideStreamsEndsEarly() throws Exception {
        List<String> names = List.of("wide-0", "wide-1", "wide-2");
        braid.admin().createStreams(names, StreamConfig.defaults().withStreamlets(16_384));

        assertThat(json("/api/streams?search=wide").get("streams")).hasSize(2);
        assertThat(all("/api/streams?search=wide", "streams", "name")).isEqualTo(names);
    }

    @ParameterizedTest
    @CsvSource({
        "/../../etc/passwd, 404, nothing at this path",
        "/api/stream?name=none, 404, no stream named",
        "/api/stream?name=a/b, 400, stream name",
        "/api/stream, 400, 'name'' is missing'",
        "/api/streams?limit=1001, 400, from 1 to 1000",
        "/api/streams?prefix=a, 400, 'Use search, after, limit'",
        "/api/records?stream=events&from=9, 400, past the end",
        "/api/records?stream=events&from=soon, 400, not a place to start",
        "/api/records?stream=events&streamlet=1, 400, streamlets 0 to 0",
        "/api/consumer-group?name=none, 404, no consumer group"
    })
    void aWrongRequestIsToldWhy(String path, int status, String phrase) throws Exception {
        HttpResponse<String> response = get(path);

        assertThat(response.body()).contains(phrase);
        assertThat(response.statusCode()).isEqualTo(status);
    }

    @Test
    void requestsOnOneConnectionAreAnsweredInOrderUntilOneIsNotHttp() throws IOException {
        try (Socket socket = new Socket("127.0.0.1", PORT)) {
            socket.getOutputStream()
                    .write(bytes(
                            "GET /api/cluster HTTP/1.1\r\n\r\nDELETE /health HTTP/1.1\r\n\r\nHEAD / HTTP/1.1\r\n\r\n"
                                    + "GET /%zz HTTP/1.1\r\n\r\nGET /ready HTTP/1.1\r\n\r\nnot HTTP at all\r\n\r\n"));
            String answers = new String(socket.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

            assertThat(Pattern.compile("HTTP/1.1 (\\d+)")
                            .matcher(answers)
                            .results()
                            .map(found -> found.group(1)))
                    .containsExactly("200", "405", "200", "400", "200", "400");
            assertThat(answers).contains("default-src 'self'").doesNotContain("<html");
        }
    }

    @Test
    void aNodeWithoutItsCoordinatorsIsAliveButNotReady(@TempDir Path folder) throws Exception {
        List<String> addresses =
                FreePorts.pick(3).stream().map(port -> "127.0.0.1:" + port).toList();
        Map<String, String> settings = Map.of(
                "node.id",
                "1",
                "data.dir",
                folder.toString(),
                "listen",
                addresses.get(0),
                "kafka.listen",
                "none",
                "http.listen",
                addresses.get(1),
                "coordinators",
                "0@" + addresses.get(2));
        try (Node node = Node.start(NodeSettings.from(settings))) {
            assertThat(get(addresses.get(1), "/health").statusCode()).isEqualTo(200);
            assertThat(get(addresses.get(1), "/ready").statusCode()).isEqualTo(503);
            assertThat(get(addresses.get(1), "/metrics").body())
                    .contains("braid_node_request_bytes")
                    .doesNotContain("braid_cluster_");
        }
    }

    private static List<String> series(String scrape) {
        return scrape.lines()
                .filter(line -> line.startsWith("braid_"))
                .map(line -> line.substring(0, line.lastIndexOf(' ')))
                .toList();
    }

    private static Stream<String> referenceRows(String scrape) {
        return Pattern.compile("# HELP (braid_\\w+) (.*)\n# TYPE \\w+ (\\w+)")
                .matcher(scrape)
                .results()
                .filter(found -> !found.group(1).endsWith("_max"))
                .map(found -> "| `%s` | %s | %s |".formatted(found.group(1), found.group(3), found.group(2)));
    }

    private static List<String> all(String path, String list, String field) throws Exception {
        List<String> values = new ArrayList<>();
        for (JsonNode page = json(path);
                ;
                page = json(path + "&after=" + page.get("next").asText())) {
            page.get(list).forEach(item -> values.add(item.get(field).asText()));
            if (page.get("next").isNull()) {
                return values;
            }
        }
    }

    private static JsonNode json(String path) throws Exception {
        HttpResponse<String> response = get(path);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return new ObjectMapper().readTree(response.body());
    }

    private static HttpResponse<String> get(String path) throws Exception {
        return get("127.0.0.1:" + PORT, path);
    }

    private static HttpResponse<String> get(String address, String path) throws Exception {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create("http://" + address + path)).build(),
                HttpResponse.BodyHandlers.ofString());
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
