package io.braid.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A start, two failovers and a stop print no stack trace and no warning of the JVM's, and log little. */
@Tag("slow")
class QuietLogsIT {
    private static final Pattern NOISE = Pattern.compile("^\\s+at |Exception|^WARNING|VM warning|\\[warning|^SLF4J");
    private static final Pattern LOG_LINE = Pattern.compile("ready: .*|\\S+ \\[.*] (INFO|WARN) .*");
    private static final int MAX_LOG_LINES = 40;
    private static final ObjectMapper JSON = new ObjectMapper();

    @TempDir
    Path scratch;

    private Installation installation;
    private String servers;

    /** The JDK that runs this test, and the newest one that is installed beside it. */
    static Stream<Path> jdks() throws IOException {
        Path own = Path.of(System.getProperty("java.home")).toRealPath();
        TreeMap<Integer, Path> byVersion = new TreeMap<>();
        try (Stream<Path> siblings = Files.list(own.getParent())) {
            for (Path jdk : siblings.filter(path -> Files.isRegularFile(path.resolve("bin/javac"))
                            && Files.isRegularFile(path.resolve("release")))
                    .toList()) {
                Matcher version =
                        Pattern.compile("JAVA_VERSION=\"(\\d+)").matcher(Files.readString(jdk.resolve("release")));
                if (version.find()) {
                    byVersion.put(Integer.parseInt(version.group(1)), jdk);
                }
            }
        }
        byVersion.put(Runtime.version().feature(), own);
        return Stream.of(own, byVersion.lastEntry().getValue()).distinct();
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void aClusterStartsFailsOverAndStopsQuietly(Path jdk) throws IOException {
        try (Installation unpacked = new Installation(scratch)) {
            installation = unpacked;
            installation.useJava(jdk);
            Command demo = installation.braid("demo", installation.home().resolve("LICENSE"));
            assertThat(demo.exitCode()).as(demo.output()).isZero();
            assertQuiet(demo.output());

            Command local = installation.braid("local --port 0 --dir cluster").ready();
            JsonNode nodes = JSON.readTree(
                            scratch.resolve("cluster/cluster.json").toFile())
                    .get("nodes");
            servers = " --servers " + String.join(",", nodes.findValuesAsText("address"));
            installation.braid("stream create notes --streamlets 6" + servers).succeeds();
            writeAndRead("lz4");
            runTheReadmesExample(jdk, nodes.get(0).get("address").asText());

            int leader = leader();
            JsonNode follower = nodes.get((leader + 1) % 3);
            kill(follower);
            writeAndRead("zstd");
            Command restarted = restart(follower);
            await().atMost(Command.PATIENCE)
                    .until(() -> installation.braid("cluster status" + servers).exitCode() == 0);
            kill(nodes.get(leader));
            writeAndRead("none");

            restarted.interrupt();
            restarted.exitCode();
            local.interrupt();
            local.exitCode();
            assertQuiet(local.output());
            assertShortLog(restarted.output());
            for (String log : nodes.findValuesAsText("log")) {
                assertShortLog(Files.readString(Path.of(log)));
            }
        }
    }

    private void writeAndRead(String compression) throws IOException {
        installation
                .braid(
                        "produce notes --compression " + compression + servers,
                        installation.home().resolve("LICENSE"))
                .succeeds();
        assertThat(installation.braid("consume notes --to-end" + servers).succeeds())
                .contains("Apache License");
    }

    /** With none of the launcher's flags, as a user's own program has. */
    private void runTheReadmesExample(Path jdk, String address) throws IOException {
        String example = Files.readString(installation.home().resolve("README.md"))
                .split("```java")[1]
                .split("```")[0];
        Path source = Files.writeString(scratch.resolve("Example.java"), example);
        Path jars = installation.home().resolve("lib/*");
        assertThat(installation
                        .start(jdk.resolve("bin/java"), "-cp", jars, source, address)
                        .succeeds())
                .isEqualTo("ada /home\n");
    }

    private int leader() throws IOException {
        return JSON.readTree(
                        installation.braid("cluster status --json" + servers).succeeds())
                .get("leader")
                .asInt();
    }

    private static void kill(JsonNode node) {
        ProcessHandle.of(node.get("pid").asLong()).orElseThrow().destroyForcibly();
    }

    /** Goes through the launcher, which the command in cluster.json does not. */
    private Command restart(JsonNode node) throws IOException {
        List<String> words = new ArrayList<>();
        node.get("command").forEach(word -> words.add(word.asText()));
        return installation
                .braid(
                        "node",
                        words.subList(words.indexOf("node") + 1, words.size()).toArray())
                .ready();
    }

    private static void assertShortLog(String log) {
        assertQuiet(log);
        assertThat(log.lines()).as(log).allMatch(LOG_LINE.asMatchPredicate()).hasSizeBetween(1, MAX_LOG_LINES);
    }

    private static void assertQuiet(String output) {
        assertThat(output.lines()).as(output).noneMatch(NOISE.asPredicate());
    }
}
