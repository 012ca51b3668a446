package io.braid.internal.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.braid.internal.bench.ceiling.Ceiling;
import io.braid.internal.bench.chart.BarChart;
import io.braid.internal.cli.perf.Measurement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.TreeMap;

/** The results so far, as a table and as JSON. */
final class Report {
    private static final String ROW = "%-17s %-6s %11s %23s %11s %14s %14s %9s%n";
    private static final String LATENCY_ROW = "%-17s %-6s %11s %11s %23s%n";

    private final boolean quick;
    private final boolean kafkaClients;
    private final Plan plan;
    private final List<String> braidSettings;
    private final Map<String, Map<String, Result>> byScenario = new LinkedHashMap<>();
    private final Map<String, Long> warmUpSeconds = new TreeMap<>();
    private boolean tls;

    Report(boolean quick, Plan plan, List<String> braidSettings, boolean kafkaClients) {
        this.kafkaClients = kafkaClients;
        this.quick = quick;
        this.plan = plan;
        this.braidSettings = braidSettings;
    }

    void add(Result result) {
        byScenario
                .computeIfAbsent(result.scenario(), name -> new LinkedHashMap<>())
                .put(result.system(), result);
    }

    void noteTls(boolean used) {
        tls = used;
    }

    void noteWarmUp(Contender contender) {
        warmUpSeconds.put(contender.name(), contender.warmUp().toSeconds());
    }

    boolean isEmpty() {
        return byScenario.isEmpty();
    }

    String table() {
        StringBuilder table = new StringBuilder();
        List<String> notes = new ArrayList<>();
        table.append(ROW.formatted(
                "scenario", "system", "records/s", "range", "read/s", "server us/rec", "client us/rec", "RSS MiB"));
        byScenario.forEach((scenario, bySystem) -> {
            percentOfCeiling(scenario)
                    .ifPresent(percent -> notes.add(
                            "braid in %s has %s%% of the ceiling's bytes.".formatted(scenario, whole(percent))));
            for (Result result : bySystem.values()) {
                table.append(row(result));
                addNotes(result, notes);
            }
            ratio(bySystem)
                    .ifPresent(ratio ->
                            table.append(String.format(Locale.ROOT, "%-17s %-6s %10.2fx%n", scenario, "ratio", ratio)));
            percentOfBase(scenario)
                    .ifPresent(percent -> notes.add("%s has %s%% of the rate of %s. The target is %d%%."
                            .formatted(
                                    scenario, whole(percent), Scenario.BASE, Scenario.TARGET_PERCENT.get(scenario))));
        });
        table.append(latencies());
        notes.add("Medians of %d run(s) of %d s, on %d cores."
                .formatted(plan.runs(), plan.duration().toSeconds(), cores()));
        if (!braidSettings.isEmpty()) {
            notes.add("Braid's settings: " + String.join(" ", braidSettings));
        }
        if (kafkaClients) {
            notes.add("Both systems had Apache Kafka's clients.");
        }
        if (tls) {
            notes.add("Every connection had TLS, and the load's permissions were checked.");
        }
        if (quick) {
            notes.add("QUICK MODE: the warm-up was short, which understates Kafka. Do not quote these figures.");
        } else if (warmUpSeconds.values().stream().anyMatch(seconds -> seconds < WarmUp.USUAL_SECONDS)) {
            notes.add("A warm-up was shortened, which may understate that system. Do not quote these figures.");
        }
        return table + "\n" + String.join("\n", notes);
    }

    void writeJson(Path file) throws IOException {
        ObjectMapper mapper = new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
        ObjectNode root = mapper.createObjectNode()
                .put("quick", quick)
                .put("kafka_clients", kafkaClients)
                .put("tls", tls)
                .put("duration_s", plan.duration().toMillis() / 1e3)
                .put("cores", cores())
                .put("java", Runtime.version().toString())
                .putPOJO("warm_up_s", warmUpSeconds)
                .putPOJO("braid_settings", braidSettings);
        ObjectNode scenarios = root.putObject("scenarios");
        byScenario.forEach((scenario, bySystem) -> {
            ObjectNode node = scenarios.putObject(scenario);
            ratio(bySystem).ifPresent(ratio -> node.put("ratio", ratio));
            percentOfCeiling(scenario).ifPresent(percent -> node.put("percent_of_ceiling", percent));
            percentOfBase(scenario).ifPresent(percent -> node.put("percent_of_many_small", percent));
            bySystem.forEach((system, result) -> node.putObject(system)
                    .putPOJO("acked_per_s", result.spread(Run::ackedPerS))
                    .putPOJO("read_per_s", result.spread(Run::readPerS))
                    .putPOJO("server_cpu_micros_per_record", result.spread(Run::serverCpuMicrosPerRecord))
                    .putPOJO("peak_rss_mib", result.spread(Run::peakRssMib))
                    .put("load", result.load())
                    .put("warm", result.warm())
                    .putPOJO("runs", result.runs()));
        });
        Files.createDirectories(file.getParent());
        mapper.writerWithDefaultPrettyPrinter().writeValue(file.toFile(), root);
    }

    /** SVG documents, by what they show. */
    Map<String, String> charts() {
        BarChart rates = new BarChart("Acknowledged records per second", "higher is better");
        BarChart latencies = new BarChart("Milliseconds from send to consumer, p99", "lower is better");
        byScenario.forEach((scenario, bySystem) -> bySystem.forEach((system, result) -> {
            Spread figure =
                    isPaced(scenario) ? result.latency(Measurement.Latency::p99Millis) : result.spread(Run::ackedPerS);
            (isPaced(scenario) ? latencies : rates)
                    .add(scenario, system, figure.median(), figure.least(), figure.most());
        }));
        Map<String, String> charts = new TreeMap<>();
        rates.toSvg().ifPresent(svg -> charts.put("rates", svg));
        latencies.toSvg().ifPresent(svg -> charts.put("latency", svg));
        return charts;
    }

    private String latencies() {
        StringBuilder table = new StringBuilder();
        byScenario.forEach((scenario, bySystem) -> bySystem.values().stream()
                .filter(result -> isPaced(scenario))
                .forEach(result -> {
                    Spread p99 = result.latency(Measurement.Latency::p99Millis);
                    table.append(LATENCY_ROW.formatted(
                            scenario,
                            result.system(),
                            fraction(result.latency(Measurement.Latency::p50Millis)
                                    .median()),
                            fraction(p99.median()),
                            fraction(p99.least()) + " - " + fraction(p99.most())));
                }));
        return table.isEmpty()
                ? ""
                : "\n" + LATENCY_ROW.formatted("send to consumer", "system", "p50 ms", "p99 ms", "range") + table;
    }

    /** The ceiling neither syncs before it answers nor has a limit on its rate. */
    private OptionalDouble percentOfCeiling(String scenario) {
        Result own = byScenario.getOrDefault(scenario, Map.of()).get(Contender.BRAID);
        Result ceiling = byScenario.getOrDefault(Scenario.CEILING, Map.of()).get(CeilingTrial.RELAY);
        return own == null
                        || ceiling == null
                        || isPaced(scenario)
                        || Scenario.named(List.of(scenario)).get(0).workload().fsync()
                ? OptionalDouble.empty()
                : OptionalDouble.of(100 * own.bytesPerSecond() / ceiling.bytesPerSecond());
    }

    private static boolean isPaced(String scenario) {
        return Scenario.named(List.of(scenario)).stream().anyMatch(Scenario::isPaced);
    }

    private OptionalDouble percentOfBase(String scenario) {
        Result own = byScenario.getOrDefault(scenario, Map.of()).get(Contender.BRAID);
        Result base = byScenario.getOrDefault(Scenario.BASE, Map.of()).get(Contender.BRAID);
        if (own == null || base == null || !Scenario.TARGET_PERCENT.containsKey(scenario)) {
            return OptionalDouble.empty();
        }
        return OptionalDouble.of(100
                * own.spread(Run::ackedPerS).median()
                / base.spread(Run::ackedPerS).median());
    }

    private static String row(Result result) {
        Spread rate = result.spread(Run::ackedPerS);
        double read = result.spread(Run::readPerS).median();
        double serverMicros = result.spread(Run::serverCpuMicrosPerRecord).median();
        double rssMib = result.spread(Run::peakRssMib).most();
        return ROW.formatted(
                result.scenario(),
                result.system(),
                whole(rate.median()),
                whole(rate.least()) + " - " + whole(rate.most()),
                read == 0 ? "-" : whole(read),
                serverMicros == 0 ? "-" : fraction(serverMicros),
                fraction(result.spread(Run::clientCpuMicrosPerRecord).median()),
                rssMib == 0 ? "-" : whole(rssMib));
    }

    private static void addNotes(Result result, List<String> notes) {
        if (!result.warm()) {
            notes.add("%s in %s: the warm-up ended before the rate was flat."
                    .formatted(result.system(), result.scenario()));
        }
        if (result.scenario().equals(Scenario.BEST)) {
            notes.add("%s is at its best with %s.".formatted(result.system(), result.load()));
        }
        if (result.scenario().equals(Scenario.CEILING)) {
            double megabytes = result.bytesPerSecond() / 1e6;
            notes.add("The ceiling is %s MB/s, counted as %d bytes a record."
                    .formatted(whole(megabytes), Ceiling.BYTES_PER_RECORD));
        }
    }

    /** How many times better Braid is: in its rate, or at a fixed rate in its p99. */
    private static OptionalDouble ratio(Map<String, Result> bySystem) {
        Result kafka = bySystem.get(Contender.KAFKA);
        Result braid = bySystem.get(Contender.BRAID);
        if (kafka == null || braid == null) {
            return OptionalDouble.empty();
        }
        if (isPaced(braid.scenario())) {
            return OptionalDouble.of(
                    kafka.latency(Measurement.Latency::p99Millis).median()
                            / braid.latency(Measurement.Latency::p99Millis).median());
        }
        return OptionalDouble.of(braid.spread(Run::ackedPerS).median()
                / kafka.spread(Run::ackedPerS).median());
    }

    private static int cores() {
        return Runtime.getRuntime().availableProcessors();
    }

    private static String whole(double value) {
        return String.format(Locale.ROOT, "%,.0f", value);
    }

    private static String fraction(double value) {
        return String.format(Locale.ROOT, "%.2f", value);
    }
}
