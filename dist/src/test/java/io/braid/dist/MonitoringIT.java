package io.braid.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds the dashboard and the alert rules to what a live node exports. */
class MonitoringIT {
    private static final Path MONITORING = Path.of("../docker/monitoring").toAbsolutePath();
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Label matchers, ranges, lists of labels, functions and operators: all the words that are not metrics. */
    private static final Pattern NOT_A_METRIC =
            Pattern.compile("\\{[^}]*}|\\[[^]]*]|\\w+ by \\([^)]*\\)|\\w+\\(|\\b(offset|or)\\b");

    @TempDir
    static Path scratch;

    private static Installation installation;
    private static URI metrics;

    @BeforeAll
    static void startANodeWithAConsumerGroup() throws IOException {
        installation = new Installation(scratch);
        installation.braid("local --nodes 1 --port 0 --dir cluster").ready();
        JsonNode node =
                JSON.readTree(scratch.resolve("cluster/cluster.json").toFile()).at("/nodes/0");
        metrics = URI.create("http://" + node.get("http").asText() + "/metrics");
        String servers = " --servers " + node.get("address").asText();
        installation.braid("stream create clicks" + servers).succeeds();
        installation.braid("group seek billing clicks --to earliest" + servers).succeeds();
    }

    @AfterAll
    static void stop() {
        installation.close();
    }

    @Test
    void everyQueryNamesMetricsThatTheNodeExports() throws IOException {
        List<String> queries = Stream.concat(dashboardQueries().stream(), ofAlerts("expr").stream())
                .toList();
        assertThat(queries)
                .isNotEmpty()
                .allSatisfy(query -> assertThat(metricsIn(query)).isNotEmpty());
        List<String> needed = queries.stream()
                .flatMap(MonitoringIT::metricsIn)
                .filter(name -> !name.equals("up"))
                .toList();

        await().atMost(Command.PATIENCE)
                .untilAsserted(() -> assertThat(scrape().lines().map(line -> line.split("[{ ]")[0]))
                        .containsAll(needed));
    }

    @Test
    void everyAlertIsInTheManual() throws IOException {
        String manual = Files.readString(Path.of("../docs/operations.md"));

        assertThat(matches("`(Braid[A-Z]\\w+)`", manual)).containsExactlyElementsOf(ofAlerts("alert"));
    }

    @Test
    void promtoolAcceptsTheMetricsTheQueriesAndTheAlerts() throws IOException {
        assumeTrue(installation.start("sh", "-c", "command -v promtool").exitCode() == 0, "promtool is not on PATH.");
        Files.writeString(scratch.resolve("scrape"), scrape());
        List<Map<String, String>> rules = dashboardQueries().stream()
                .map(query -> Map.of("record", "panel", "expr", query.replace("$__rate_interval", "1m")))
                .toList();
        JSON.writeValue(
                scratch.resolve("panels.json").toFile(),
                Map.of("groups", List.of(Map.of("name", "panels", "rules", rules))));

        promtool("check metrics <scrape");
        promtool("check rules --lint=none panels.json");
        promtool("check config \"$0\"/prometheus.yaml");
        promtool("test rules \"$0\"/../../dist/src/test/promtool/alerts-test.yaml");
    }

    private static void promtool(String arguments) throws IOException {
        Command command = installation.start("sh", "-c", "promtool " + arguments, MONITORING);
        assertThat(command.exitCode()).as(command.output()).isZero();
    }

    private static Stream<String> metricsIn(String query) {
        return matches("\\b([a-zA-Z_]\\w*)", NOT_A_METRIC.matcher(query).replaceAll(" ")).stream();
    }

    private static List<String> dashboardQueries() throws IOException {
        return JSON.readTree(MONITORING.resolve("dashboard.json").toFile()).findValuesAsText("expr");
    }

    private static List<String> ofAlerts(String field) throws IOException {
        return matches(" " + field + ": (.*)", Files.readString(MONITORING.resolve("alerts.yaml")));
    }

    private static List<String> matches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static String scrape() throws IOException {
        try (InputStream body = metrics.toURL().openStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}
